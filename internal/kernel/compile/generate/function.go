package generate

import (
	"github.com/gopherlab/gopherlab/internal/kernel/compile/check"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/emit"
)

// function writes the units of a function: itself, its slot and its forwarder.
func (w *writer) function(d check.Definition) {
	f, name := d.Source.Function(), d.Symbol()
	if f.Recv != nil && d.Direct {
		name = f.Name.Name
	}
	w.indirect = w.Waits(f.Body) // it may be under way when what it calls is redefined
	if d.Work == 0 && (check.Reach(d.Uses()...)[d.Entity] || w.CallsIndirectly(f.Body)) {
		w.checkRecursion(f.Body)
	}
	body := w.Text(f.Body)
	w.Units[d.Symbol()] = d.Decl.Directives() + w.FunctionHead(name) + body

	at := w.gen.places[d.ID]
	at.usage = usage{w.stampsOf(f), w.indirect, d.Key, d.TextHash()}
	w.gen.places[d.ID] = at
	w.registerClosures(d.ID)

	if !d.Direct {
		w.Units[d.Slot] = "var " + d.Slot + " " + pointerStorage + "\nvar " + latestID(d.Entity) + " uint64"
	}
	switch forwarder := emit.ForwarderName(d.Entity); {
	case f.Recv != nil: // its forwarder goes with its type
	case d.Direct: // it can have none, so its values are a copy that warns
		checks := followingChecks(d.ID)
		w.Units[forwarder] = d.Decl.Directives() + w.FunctionHead(forwarder) + "{ " + checks + body[len("{"):]
		stamps := map[string]stamp{d.Key: stampOf(d.Entity, true)}
		w.gen.watch(d.ID, &closure{owner: d.ID, stamps: stamps, subject: "function value"})
	default:
		w.Units[forwarder] = w.forwarder(d.Entity)
	}
}

// methods returns what goes with the declaration of a type: all its methods under their true names.
func (w *writer) methods(t *check.Entity) (code string) {
	for _, m := range w.Next.MethodsOf(t) {
		if m.Direct {
			code += "\n" + emit.Needs + m.Symbol()
		} else {
			code += "\n" + w.forwarder(m)
		}
	}
	return code
}

// Called implements [emit.Target].
func (w *writer) Called(f *check.Entity) string {
	if f.Direct && f.Receiver() != "" || !f.Direct && w.indirect {
		return emit.ForwarderName(f)
	}
	return f.Symbol()
}

// slotOf returns an expression for the latest definition of a function.
func (w *writer) slotOf(f *check.Entity) string {
	return "(*(*" + w.FunctionType(f) + ")(" + rt + "Pointer(&" + f.Slot + ")))"
}

// latestID names the variable that holds the ID of the definition in a function's slot.
func latestID(f *check.Entity) string { return f.Slot + "v" }

// While its definition is the latest, a forwarder calls it directly, and can inline it.
// One test also serves to look for an interrupt.
var forwarder = emit.NewTemplate(`
	$head {
		if $latest+uint64($rt.Overdue) == 0x$id { $direct } else { $look$throughSlot }
	}`)

func (w *writer) forwarder(f *check.Entity) string {
	head, passOn := w.Forwarder(f)
	return forwarderLine + forwarder.Fill(emit.Fields{
		"head": head, "look": pollIfCalledBack, "latest": latestID(f), "id": f.ID,
		"direct": passOn(w.Definition(f)), "throughSlot": passOn(w.slotOf(f)),
	})
}
