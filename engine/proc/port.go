package proc

import "net"

// ReservePort finds a loopback port for a child that cannot pick its own. It
// leaves the port in TIME_WAIT: for about a minute the system offers it to no
// one else, while a server that asks for it by number still gets it.
func ReservePort() (int, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return 0, err
	}
	defer listener.Close()
	client, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		return 0, err
	}
	defer client.Close()
	accepted, err := listener.Accept()
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, accepted.Close()
}
