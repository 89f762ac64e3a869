package cellrt

import (
	"runtime"
	"time"
)

// Stop returns a channel that is closed when the calling goroutine has to
// stop. A select statement that receives from it goes on to call [Poll].
func Stop() <-chan struct{} {
	if me := self(); me != nil && !me.leaving {
		return me.run.stop
	}
	return nil
}

// Sleep stands in for [time.Sleep].
func Sleep(d time.Duration) {
	if d < 10*time.Millisecond {
		time.Sleep(d)
		return
	}
	select {
	case <-time.After(d):
	case <-Stop():
		Poll()
	}
}

// Receive stands in for <-c.
func Receive[T any](c <-chan T) T {
	v, _ := ReceiveOK(c)
	return v
}

// roomy is the least capacity of a channel for which it pays to let the other side
// run once before waiting. A wait that an interrupt can end costs twice a plain one.
const roomy = 4

// ReceiveOK stands in for <-c with two results.
func ReceiveOK[T any](c <-chan T) (v T, ok bool) {
	select {
	case v, ok = <-c:
	default:
		return Await(c)
	}
	return
}

// Nothing returns the results of a receive that has not happened. With it and
// [Await], a loop over a channel does what [ReceiveOK] does without the call.
func Nothing[T any](<-chan T) (v T, ok bool) { return v, false }

// Await is [ReceiveOK] for a channel that has just been found empty.
func Await[T any](c <-chan T) (v T, ok bool) {
	if cap(c) >= roomy {
		runtime.Gosched()
		select {
		case v, ok = <-c:
			return v, ok
		default:
		}
	}
	select {
	case v, ok = <-c:
	case <-Stop():
		Poll()
	}
	return v, ok
}

// ReceiveAs is [ReceiveOK] for a second result of another type than bool.
func ReceiveAs[B ~bool, T any](c <-chan T) (T, B) {
	v, ok := ReceiveOK(c)
	return v, B(ok)
}

// A Sender is a channel to send on.
type Sender[T any] chan<- T

// To is the first half of c <- v. Being apart from the second, it lets v be
// anything that is assignable to T.
func To[T any](c chan<- T) Sender[T] { return c }

// Send is the second half of c <- v. It is small enough to be inlined.
func (c Sender[T]) Send(v T) {
	select {
	case c <- v:
	default:
		c.await(v)
	}
}

func (c Sender[T]) await(v T) {
	if cap(c) >= roomy {
		runtime.Gosched()
		select {
		case c <- v:
			return
		default:
		}
	}
	select {
	case c <- v:
	case <-Stop():
		Poll()
	}
}

// Locked is [Poll] for a goroutine that has just been given a lock.
func Locked(unlock func()) {
	select {
	case <-Stop():
		unlock()
		Poll()
	default:
	}
}

// Returned passes on a call's result, unless the cell has been stopped meanwhile.
// A call that comes back long after an interrupt must not set a variable.
func Returned[A any](a A) A {
	if Doomed != 0 {
		Poll()
	}
	return a
}

// Returned2 is [Returned] for two results.
func Returned2[A, B any](a A, b B) (A, B) { return Returned(a), b }

// Returned3 is [Returned] for three results.
func Returned3[A, B, C any](a A, b B, c C) (A, B, C) { return Returned(a), b, c }

// Returned4 is [Returned] for four results.
func Returned4[A, B, C, D any](a A, b B, c C, d D) (A, B, C, D) { return Returned(a), b, c, d }
