#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| bnet_fuzz::imported("model.cnet", bytes));
