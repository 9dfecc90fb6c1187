//! Plays the table on standard input, with no `std` and no allocator.

#![no_std]
#![no_main]

use core::fmt::Write;

use hosts::board::{Serial, exit, read};

#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    let mut buffer = [0; 1 << 20];
    let Ok(digest) = hosts::play(read(&mut buffer)) else { exit(1) };
    exit(writeln!(Serial, "{digest}").is_err().into())
}
