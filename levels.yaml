win: either        # open | flag | either
no_guess: false    # the default; the player can change it
levels:
  - {name: Easy,   width: 10, height: 10, mines: 10}
  - {name: Inter,  width: 16, height: 16, mines: 40}
  - {name: Expert, width: 22, height: 22, mines: 99}
  - {name: NiMare, width: 32, height: 32, mines: 200}
