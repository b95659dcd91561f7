name: Searches in less
tags: [program]
program: [less, poem.txt]
viewport: 40x6
project:
  files:
    poem.txt: "one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine\nten\neleven\ntwelve\n"
steps:
  - waitFor: five
  - submit: /seven
  - waitFor: eleven
  - screenshot: found
  - press: q
  - waitForExit: 0
