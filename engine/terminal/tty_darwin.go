package terminal

const inputQueueRequest = 0x4004667f // FIONREAD, which x/sys lacks here
