// The board's files, in the browser's IndexedDB. Only the host that claimed them last may write them.

/** Of the database. Each file has the version that it has in a state folder. */
const VERSION = 1;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function done(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @param {IDBTransaction} transaction */
function committed(transaction) {
  return new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
}

/**
 * @typedef {object} Files
 * @property {number} claim It is greater than every earlier one.
 * @property {Record<string, string>} texts
 * @property {(work: (files: IDBObjectStore) => void) => Promise<boolean>} change False if a later claim forbids it.
 */

/**
 * @param {string} name
 * @returns {Promise<Files>}
 */
export async function claimFiles(name) {
  const opening = indexedDB.open(name, VERSION);
  opening.onupgradeneeded = () => ["files", "host"].map((store) => opening.result.createObjectStore(store));
  const database = await done(opening);
  database.onversionchange = () => database.close();
  const begin = () => {
    const transaction = database.transaction(["files", "host"], "readwrite");
    return { transaction, files: transaction.objectStore("files"), host: transaction.objectStore("host") };
  };

  const { transaction, files, host } = begin();
  const [last, names, texts] = await Promise.all([
    done(host.get("claim")),
    done(files.getAllKeys()),
    done(files.getAll()),
  ]);
  const claim = Math.max((last ?? 0) + 1, Date.now());
  host.put(claim, "claim");
  await committed(transaction);

  /** @type {Files["change"]} */
  async function change(work) {
    const { transaction, files, host } = begin();
    if ((await done(host.get("claim"))) !== claim) return false;
    work(files);
    await committed(transaction);
    return true;
  }
  return { claim, texts: Object.fromEntries(names.map((name, index) => [name, texts[index]])), change };
}

/**
 * For a browser that keeps nothing. The board works, and says that each save fails.
 * @param {unknown} reason
 * @returns {Files}
 */
export function noFiles(reason) {
  return { claim: Date.now(), texts: {}, change: () => Promise.reject(reason) };
}
