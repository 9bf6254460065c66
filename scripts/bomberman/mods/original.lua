-- Action Bomberman's own rules: one-minute rounds, and bonuses hidden in plain bricks.

rules.brick_bonus_chance = 8 / 27
rules.round_seconds = 60
