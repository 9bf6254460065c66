# A bot in Go that takes any safe action.
build: [go, build, -buildvcs=false, -o, bot, .]
run: [./bot]
