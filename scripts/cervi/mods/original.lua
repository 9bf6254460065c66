-- GTK Cervi's last release: a crowd is slower, and each crash widens everyone's turns.

rules.rotation_loss = 1

function on.setup()
  local slowing = 5 * (#players - 2)
  rules.min_speed = math.max(rules.min_speed - slowing, 1)
  rules.max_speed = math.max(rules.max_speed - slowing, 1)
end
