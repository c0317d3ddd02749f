//! `cargo xtask all`: every check, with those that are too slow for `.ci/run`.

use clap::Parser;
use miette::Result;

use crate::summary::Summary;
use crate::{bench, browser, conformance, engines, features, ffi, fuzz, godot, platforms, test};

pub fn run() -> Result<()> {
    let mut summary = Summary::default();
    summary.step("test", || [test::run(&Default::default())]);
    summary.step("lint", || [test::lint()]);
    summary.step("ffi", || [ffi::run(&Default::default())]);
    summary.step("features", || [features::run()]);
    summary.step("engines", || [engines::run()]);
    summary.step("conformance", || [conformance::run(&Default::default())]);
    summary.step("browser", || [browser::run(&Default::default())]);
    summary.step("godot", || [godot::run(&Default::default())]);
    summary.step("fuzz", || [fuzz::run(&Parser::parse_from(["fuzz"]))]);
    summary.step("platforms", || [platforms::run(&Default::default())]);
    summary.step("peers", || [bench::check()]);
    summary.step("arena", || [engines::arena()]);
    summary.step("alone", || [test::alone()]);
    summary.finish()
}
