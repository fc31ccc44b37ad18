package qemu

import "io"

const escape = 0x1b

// A splitter tells text from escape sequences, in a stream that arrives in pieces.
type splitter struct{ sequence []byte }

// maxSequence ends a sequence that has no final byte.
const maxSequence = 32

// next takes one byte. It is text, or part of a sequence, which is returned once it is whole.
func (s *splitter) next(b byte) (isText bool, sequence []byte) {
	if len(s.sequence) == 0 && b != escape {
		return true, nil
	}
	s.sequence = append(s.sequence, b)
	if n := len(s.sequence); n == 2 && b != '[' || n > 2 && b >= '@' || n == maxSequence {
		sequence, s.sequence = s.sequence, s.sequence[:0]
	}
	return false, sequence
}

// Plain returns a writer that drops escape sequences and carriage returns.
func Plain(w io.Writer) io.Writer { return &plain{output: w} }

type plain struct {
	splitter
	output io.Writer
}

func (w *plain) Write(p []byte) (int, error) {
	text := make([]byte, 0, len(p))
	for _, b := range p {
		if isText, _ := w.next(b); isText && b != '\r' {
			text = append(text, b)
		}
	}
	_, err := w.output.Write(text)
	return len(p), err
}
