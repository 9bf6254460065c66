# A bot in C that presses buttons at random.
build: [cc, -O2, -Wall, -o, bot, bot.c]
run: [./bot]
