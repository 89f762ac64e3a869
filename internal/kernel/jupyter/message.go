package jupyter

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"slices"
	"sync"
	"time"
)

const (
	protocolVersion = "5.3"
	delimiter       = "<IDS|MSG>"

	// rememberedSignatures is how many messages back a replay is recognised.
	rememberedSignatures = 1 << 16
)

type object = map[string]any

// A message is what a front end sent.
type message struct {
	route   [][]byte        // the identities that lead back to the sender
	header  json.RawMessage // returned untouched as the parent of every answer
	id      string
	kind    string
	parent  string // the id of the message that this one answers
	content json.RawMessage
	cell    string // the id of the notebook's cell that it is about, if the front end tells
	aborted bool   // it was waiting when a cell failed
}

type header struct {
	ID       string `json:"msg_id"`
	Kind     string `json:"msg_type"`
	Session  string `json:"session"`
	Username string `json:"username"`
	Date     string `json:"date"`
	Version  string `json:"version"`
}

// A codec turns messages into signed frames and back.
type codec struct {
	key     []byte
	hash    func() hash.Hash
	session string

	mu           sync.Mutex
	seen, former map[string]bool
}

func newCodec(c Connection) (*codec, error) {
	hashes := map[string]func() hash.Hash{"hmac-sha256": sha256.New, "hmac-sha384": sha512.New384, "hmac-sha512": sha512.New}
	if c.Key != "" && hashes[c.Scheme] == nil {
		return nil, fmt.Errorf("the signature scheme %q is not supported; use hmac-sha256", c.Scheme)
	}
	return &codec{key: []byte(c.Key), hash: hashes[c.Scheme], session: rand.Text(), seen: map[string]bool{}}, nil
}

func (c *codec) sign(parts [][]byte) []byte {
	if len(c.key) == 0 {
		return nil
	}
	mac := hmac.New(c.hash, c.key)
	for _, part := range parts {
		mac.Write(part)
	}
	return hex.AppendEncode(nil, mac.Sum(nil))
}

// withMetadata is the content of a message that has metadata too.
type withMetadata struct{ content, metadata object }

// encode returns the frames and the id of a new message. Its parent may be nil.
func (c *codec) encode(route [][]byte, parent *message, kind string, content any) (frames [][]byte, id string, err error) {
	h := header{rand.Text(), kind, c.session, "gopherlab", time.Now().UTC().Format("2006-01-02T15:04:05.000000Z"), protocolVersion}
	parts := [][]byte{nil, []byte("{}"), []byte("{}"), nil}
	if parent != nil {
		parts[1] = parent.header
	}
	if parts[0], err = json.Marshal(h); err != nil {
		return nil, "", err
	}
	if c, ok := content.(withMetadata); ok {
		content = c.content
		if parts[2], err = json.Marshal(c.metadata); err != nil {
			return nil, "", err
		}
	}
	if parts[3], err = json.Marshal(content); err != nil {
		return nil, "", err
	}
	return slices.Concat(route, [][]byte{[]byte(delimiter), c.sign(parts)}, parts), h.ID, nil
}

func (c *codec) decode(frames [][]byte) (*message, error) {
	at := slices.IndexFunc(frames, func(f []byte) bool { return bytes.Equal(f, []byte(delimiter)) })
	if at < 0 || len(frames) < at+6 {
		return nil, errors.New("frames are missing")
	}
	signature, parts := frames[at+1], frames[at+2:at+6]
	if len(c.key) > 0 {
		if !hmac.Equal(signature, c.sign(parts)) {
			return nil, errors.New("its signature is wrong")
		}
		if c.replayed(string(signature)) {
			return nil, errors.New("it was sent before")
		}
	}
	var own, parent header
	if err := errors.Join(json.Unmarshal(parts[0], &own), json.Unmarshal(parts[1], &parent)); err != nil {
		return nil, fmt.Errorf("its header is malformed: %w", err)
	}
	var metadata struct{ CellID string }
	_ = json.Unmarshal(parts[2], &metadata) // the protocol leaves its contents open
	return &message{
		route: frames[:at], header: parts[0], id: own.ID, kind: own.Kind, parent: parent.ID,
		content: parts[3], cell: metadata.CellID,
	}, nil
}

func (c *codec) replayed(signature string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.seen[signature] || c.former[signature] {
		return true
	}
	if len(c.seen) == rememberedSignatures {
		c.seen, c.former = map[string]bool{}, c.seen
	}
	c.seen[signature] = true
	return false
}
