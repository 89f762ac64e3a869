package jupyter

import (
	"net"
	"slices"
	"sync"
	"time"
)

// Package zmq4 greets its peers and writes to them one at a time, so one that is silent
// or has stopped reading would hold up all others. The first is cut off. For the second
// the output waits, and it is cut off if it reads none of that for a minute.
const (
	greetingTime = 3 * time.Second
	greetingSize = 64
	writingTime  = time.Minute
	writingSize  = 1 << 20
)

type peer struct {
	net.Conn
	received int

	mu      sync.Mutex
	backlog []byte
	writing bool  // a goroutine works off the backlog
	fault   error // that has ended the connection
}

// Read lifts the deadline once the peer has greeted.
func (c *peer) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if c.received < greetingSize {
		if c.received += n; err != nil {
			c.Close()
		} else if c.received >= greetingSize {
			err = c.SetReadDeadline(time.Time{})
		}
	}
	return n, err
}

// Write never waits.
func (c *peer) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.fault != nil {
		return 0, c.fault
	}
	c.backlog = append(c.backlog, p...)
	if !c.writing {
		c.writing = true
		go c.drain()
	}
	return len(p), nil
}

func (c *peer) drain() {
	for data := c.takeBacklog(); data != nil; data = c.takeBacklog() {
		for piece := range slices.Chunk(data, writingSize) {
			err := c.SetWriteDeadline(time.Now().Add(writingTime))
			if err == nil {
				_, err = c.Conn.Write(piece)
			}
			if err != nil {
				c.cutOff(err)
				return
			}
		}
	}
}

func (c *peer) takeBacklog() (data []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	data, c.backlog = c.backlog, nil
	c.writing = data != nil
	return data
}

func (c *peer) cutOff(cause error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.backlog, c.fault = nil, cause
	c.Close()
}
