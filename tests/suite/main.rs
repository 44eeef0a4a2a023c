//! The tests of the programs and of the public library. They are one crate, so that no core waits
//! for the last test of each file.

mod analysis;
mod arena;
mod as_saved;
mod batches;
mod book;
mod brain;
mod cli;
mod common;
mod events;
mod faults;
mod fuzz;
mod gtp;
mod hosting;
mod layers;
mod learn;
mod learning_run;
mod levels;
mod library;
mod limits;
mod manager_configs;
mod opening_rules;
mod operator;
mod options;
mod organising;
mod outputs;
mod play;
mod records;
mod resuming;
mod rules;
mod store;
mod threads;
