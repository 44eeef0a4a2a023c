//! The library, for Python. `mizi/_mizi.pyi` has the types, and `docs/python.md` is the manual.

mod engine;
mod game;
mod record;
mod results;
mod running;
mod values;

// Python aligns an object no further than this, so a board or an engine has to be boxed.
const _: () = assert!(align_of::<(engine::Engine, game::Game, record::Record)>() <= 8);

#[pyo3::pymodule]
mod _mizi {
    #[pymodule_export]
    use super::{
        engine::Engine,
        game::{Game, point, xy},
        record::{Record, parse, read, to_bytes, write},
    };

    #[pymodule_export]
    #[expect(non_upper_case_globals, reason = "it is Python's name")]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
