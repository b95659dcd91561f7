description: The program shows the bytes that it gets.
program: stty raw -echo; printf '\033[?1003h\033[?1006hone two two\r\n'; exec cat -v
viewport: 200x10
steps:
  - click: {text: two, nth: 2, x: 0, button: right}
  - waitFor: ^[[<2;9;1M^[[<2;9;1m
  - mouse: {action: down, x: 3, y: 4, button: middle, modifiers: [shift, ctrl]}
  - mouse: {action: move, x: 4}
  - mouse: {action: up, button: middle}
  - waitFor: ^[[<21;4;5M^[[<33;5;5M^[[<1;5;5m
  - scroll: {direction: down, times: 2}
  - waitFor: {text: "^[[<65;101;6M", count: 2}
