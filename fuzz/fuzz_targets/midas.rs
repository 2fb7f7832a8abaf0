#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(bnet_fuzz::read("course.csv", bytes)));
