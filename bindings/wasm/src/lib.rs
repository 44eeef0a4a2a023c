//! [`Site`] for `src/pages/site/engine.js`. Bytes go in through one buffer, and JSON comes out.
//!
//! It does without wasm-bindgen, since Asyncify cannot suspend a call that holds JavaScript's references.

#![cfg(target_family = "wasm")]

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::error::Error;

use mizi::site::Site;
use serde_json::{Value, json};

thread_local! {
    static INPUT: RefCell<Vec<u8>> = RefCell::default();
    static SITE: RefCell<Option<Site>> = RefCell::default();
}

#[link(wasm_import_module = "mizi")]
unsafe extern "C" {
    safe fn reply(text: *const u8, length: usize);
}

type Answer = Result<Value, Box<dyn Error>>;

fn send(value: &Value) {
    let text = value.to_string();
    reply(text.as_ptr(), text.len());
}

fn answer(work: impl FnOnce(&[u8]) -> Answer) {
    send(&match work(&INPUT.take()) {
        Ok(value) => json!({ "value": value }),
        Err(error) => json!({ "error": error.to_string() }),
    });
}

fn with_site(work: impl FnOnce(&mut Site, &[u8]) -> Answer) {
    answer(|input| {
        SITE.with_borrow_mut(|site| work(site.as_mut().ok_or("it is not open")?, input))
    });
}

/// Where to write the input of the next call.
#[unsafe(no_mangle)]
extern "C" fn input(length: usize) -> *mut u8 {
    std::panic::set_hook(Box::new(|panic| send(&json!({ "error": panic.to_string() }))));
    INPUT.set(vec![0; length]);
    INPUT.with_borrow_mut(Vec::as_mut_ptr)
}

/// Takes the stored files and the engine's options.
#[unsafe(no_mangle)]
extern "C" fn open_site() {
    answer(|input| {
        let (files, options): (BTreeMap<String, String>, _) = serde_json::from_slice(input)?;
        SITE.set(Some(Site::open(files, options)?));
        Ok(Value::Null)
    });
}

#[unsafe(no_mangle)]
extern "C" fn take_net() {
    with_site(|site, bytes| Ok(site.take_net(bytes)?.into()));
}

/// Takes an event, and gives the duties that follow from it.
#[unsafe(no_mangle)]
extern "C" fn handle() {
    with_site(|site, input| Ok(json!(site.handle(serde_json::from_slice(input)?)?)));
}

/// Takes a net, and gives what `mizi bench --json` does.
#[unsafe(no_mangle)]
extern "C" fn bench() {
    answer(|net| {
        let mut options = mizi::Options::default();
        options.load_net(net)?;
        let figures = mizi::bench::run(&options, mizi::bench::Bench::DEFAULT_NODES)?.0;
        Ok(figures.into_iter().map(|(key, _, figure)| (key, figure)).collect())
    });
}
