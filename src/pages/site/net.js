// `scripts/package-web` writes this file afresh, with the name that it gives the net.

export const NET = { name: "mizi.net", bytes: 1 };
