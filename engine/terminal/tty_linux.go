package terminal

import "golang.org/x/sys/unix"

const inputQueueRequest = unix.TIOCINQ
