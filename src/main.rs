fn main() -> std::process::ExitCode {
    bnet::cli::main()
}
