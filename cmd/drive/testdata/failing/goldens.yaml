program: printf 'new words'; exec cat
viewport: 20x5
steps:
  - waitFor: new words
  - screenshot: {name: changed, colors: false} # fails: differs from its golden && old words && new words
  - screenshot: absent # fails: has no golden yet
  - report: changed # fails: differs from its golden && notes.txt
  - report: absent # fails: has no golden yet
  - screenshot: {name: wide, region: {width: 21, height: 1}} # fails: the region does not fit
