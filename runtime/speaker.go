package runtime

import (
	"context"
	"io"

	"github.com/cloudwego/eino/schema"
)

// A speaker streams a model's text as a draft, and withdraws a draft that comes to nothing.
type speaker struct {
	step    *step
	drafted bool
	// last is the reply that has not yet been counted.
	last *schema.Message
}

func (s *speaker) speak(ctx context.Context, request ModelRequest) (*schema.Message, error) {
	s.withdraw("the model was asked again")
	chat := request.Model
	if len(request.Tools) > 0 {
		var err error
		if chat, err = chat.WithTools(request.Tools); err != nil {
			return nil, err
		}
	}
	stream, err := chat.Stream(ctx, request.Messages, request.Options...)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	if s.last, err = s.read(stream); err == nil {
		err = CheckReply(s.last)
	}
	if err != nil {
		s.withdraw(err.Error())
		return nil, err
	}
	return s.last, nil
}

func (s *speaker) read(stream *schema.StreamReader[*schema.Message]) (*schema.Message, error) {
	var chunks []*schema.Message
	for {
		chunk, err := stream.Recv()
		switch {
		case err == io.EOF: //nolint:errorlint // a wrapped EOF is a broken connection, not the end
			return joinChunks(chunks)
		case err != nil:
			return nil, err
		case chunk == nil:
			continue
		case chunk.Content != "":
			s.drafted = true
			s.step.run.show(Event{Type: EventTextDelta, Text: chunk.Content})
		}
		chunks = append(chunks, chunk)
	}
}

func joinChunks(chunks []*schema.Message) (*schema.Message, error) {
	if len(chunks) == 1 {
		return chunks[0], nil
	}
	reply, err := schema.ConcatMessages(chunks)
	if err != nil {
		return nil, &Error{Class: ClassBadReply, Message: "the pieces of the model's reply do not fit together: " + err.Error(), Cause: err}
	}
	return reply, nil
}

func (s *speaker) withdraw(why string) {
	if s.drafted {
		s.step.run.show(Event{Type: EventWithdrawn, Text: why})
	}
	spend(s.step.ctx, s.last)
	s.drafted, s.last = false, nil
}
