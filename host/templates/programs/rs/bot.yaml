# A bot in Rust that takes any safe action.
build: [rustc, --edition, "2021", -O, -o, bot, main.rs]
run: [./bot]
