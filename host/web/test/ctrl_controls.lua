return { { right = "Right", bomb = "LeftCtrl" } }
