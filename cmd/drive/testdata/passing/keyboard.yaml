program: stty raw -echo; printf '\033[?2004hready\r\n'; exec cat -v
steps:
  - waitFor: ready
  - press: {keys: [ctrl+p, up], delay: 10ms}
  - sleep: 10ms
  - paste: pasted
  - submit: typed
  - waitFor: ^P^[[A^[[200~pasted^[[201~typed^M
