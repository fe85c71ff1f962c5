fn main() -> std::process::ExitCode {
    umatobi::cli::main()
}
