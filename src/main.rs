fn main() {
    sward::cli::run()
}
