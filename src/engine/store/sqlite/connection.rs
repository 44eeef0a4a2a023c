//! Opening the file, and its transactions.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use rusqlite::{Connection, ErrorCode, OpenFlags, Transaction, TransactionBehavior};

use crate::engine::store::Busy;

/// "Mizi" in ASCII.
const APPLICATION_ID: u32 = 0x4D69_7A69;
const VERSION: u32 = 1;
/// Only the recovery after a crash holds a reader up.
pub(super) const PATIENCE: Duration = Duration::from_secs(60);
const NO_STORE: &str = "it is not a store that Mizi made";

pub struct Sqlite {
    pub(super) connection: Connection,
    name: String,
}

impl Sqlite {
    /// Makes the file if it is missing or empty. Any other that is not a store is left as it is.
    pub fn open(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let connect = || {
            ensure!(path.is_file() || !path.exists(), "it is not a file");
            // The whole path, since SQLite gives some names a meaning of their own.
            let flags = OpenFlags::default() - OpenFlags::SQLITE_OPEN_URI;
            let is_empty = || path.metadata().is_ok_and(|it| it.len() == 0);
            let connection = Connection::open_with_flags(std::path::absolute(path)?, flags)?;
            connection.busy_timeout(PATIENCE)?;
            // Reading undoes a creation that was killed, and so may empty the file.
            if is_empty() || (pragma(&connection, "application_id")? == 0 && is_empty()) {
                create(&connection)?;
            }
            ensure!(pragma(&connection, "application_id")? == APPLICATION_ID, NO_STORE);
            let version = pragma(&connection, "user_version")?;
            ensure!(version <= VERSION, "version {version} needs a newer Mizi");
            // A file that is read-only, or that another process is just switching, works without.
            connection.pragma_update(None, "journal_mode", "wal").ok();
            connection.pragma_update(None, "synchronous", "normal")?;
            connection.pragma_update(None, "journal_size_limit", 16 << 20)?;
            Ok(connection)
        };
        let connection = connect().with_context(|| format!("cannot use {name} as a store"))?;
        Ok(Self { connection, name })
    }

    /// One that goes when it is dropped, and takes little memory however large it grows.
    pub fn temporary() -> Result<Self> {
        let connection = Connection::open("")?;
        create(&connection).map(|()| Self { connection, name: "the store".to_owned() })
    }

    /// Whether it is any file of SQLite's.
    pub fn can_read(path: &Path) -> bool {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let open = || anyhow::Ok(Connection::open_with_flags(std::path::absolute(path)?, flags)?);
        open().and_then(|it| pragma(&it, "page_count")).is_ok_and(|pages| pages > 0)
    }

    pub(super) fn in_transaction<T>(
        &self,
        patience: Option<Duration>,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let run = || {
            self.connection.busy_timeout(patience.unwrap_or(PATIENCE))?;
            let behavior = match patience {
                Some(_) => TransactionBehavior::Immediate,
                None => TransactionBehavior::Deferred,
            };
            let transaction = Transaction::new_unchecked(&self.connection, behavior)?;
            let result = work()?;
            anyhow::Ok(transaction.commit().map(|()| result)?)
        };
        run().map_err(|error| match error.downcast_ref::<rusqlite::Error>() {
            Some(fault) if fault.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) => {
                Busy(self.name.clone()).into()
            }
            Some(fault) => anyhow::anyhow!("{}: {fault}", self.name),
            None => error,
        })
    }
}

fn pragma(connection: &Connection, name: &str) -> Result<u32> {
    match connection.pragma_query_value(None, name, |row| row.get::<_, i32>(0)) {
        Err(error) if error.sqlite_error_code() == Some(ErrorCode::NotADatabase) => bail!(NO_STORE),
        value => Ok(value?.cast_unsigned()),
    }
}

fn create(connection: &Connection) -> Result<()> {
    let transaction = Transaction::new_unchecked(connection, TransactionBehavior::Immediate)?;
    // Another process may have been quicker.
    if pragma(connection, "schema_version")? == 0 {
        connection.execute_batch(include_str!("schema.sql"))?;
        connection.pragma_update(None, "application_id", APPLICATION_ID)?;
        connection.pragma_update(None, "user_version", VERSION)?;
    }
    Ok(transaction.commit()?)
}
