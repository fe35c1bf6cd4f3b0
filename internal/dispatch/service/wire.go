package service

import (
	"errors"
	"math"

	"place/internal/dispatch"
	"place/internal/dispatch/api"
)

// These convert between the dispatcher's types and the generated ones.

func packJob(j *dispatch.Job) *api.Job {
	packed := &api.Job{Origin: packOrigin(&j.Origin), Constraint: packConstraint(j.Constraint), Resumed: j.Resumed}
	for _, t := range j.Tasks {
		packed.Tasks = append(packed.Tasks, &api.Task{Number: t.Number, Description: t.Description, Constraint: packConstraint(t.Constraint)})
	}
	return packed
}

func unpackJob(j *api.Job) *dispatch.Job {
	job := &dispatch.Job{Origin: *unpackOrigin(j.GetOrigin()), Constraint: unpackConstraint(j.GetConstraint()), Resumed: j.GetResumed()}
	for _, t := range j.GetTasks() {
		job.Tasks = append(job.Tasks, *unpackTask(t))
	}
	return job
}

func packOrigin(o *dispatch.Origin) *api.Origin {
	return &api.Origin{Name: o.Name, User: o.User, Priority: o.Priority}
}

func unpackOrigin(o *api.Origin) *dispatch.Origin {
	return &dispatch.Origin{Name: o.GetName(), Class: dispatch.Class{User: o.GetUser(), Priority: o.GetPriority()}}
}

func packConstraint(c dispatch.Constraint) *api.Constraint {
	return &api.Constraint{Workers: c.Workers, Labels: c.Labels}
}

func unpackConstraint(c *api.Constraint) dispatch.Constraint {
	return dispatch.Constraint{Workers: c.GetWorkers(), Labels: c.GetLabels()}
}

func unpackTask(t *api.Task) *dispatch.Task {
	return &dispatch.Task{Number: t.GetNumber(), Description: t.GetDescription(), Constraint: unpackConstraint(t.GetConstraint())}
}

func packResult(r *dispatch.Result) *api.Result { return &api.Result{Output: r.Output, Error: r.Error} }

func unpackResult(r *api.Result) *dispatch.Result {
	return &dispatch.Result{Output: r.GetOutput(), Error: r.GetError()}
}

func packReport(r dispatch.Report) *api.Report {
	return &api.Report{Number: r.Number, Worker: r.Worker, Attempts: r.Attempts, Result: packResult(&r.Result)}
}

func unpackReport(r *api.Report) dispatch.Report {
	return dispatch.Report{Number: r.GetNumber(), Worker: r.GetWorker(), Attempts: r.GetAttempts(), Result: *unpackResult(r.GetResult())}
}

// packMessage leaves out a task's constraint, which a worker has no use for.
func packMessage(m dispatch.Message) *api.Message {
	packed := &api.Message{
		Kind: uint32(m.Kind), Job: uint64(m.Job), Renew: m.Renew, Full: m.Full, Ticket: m.Ticket, Index: m.Index, Count: m.Count,
	}
	if m.Origin != nil {
		packed.Origin = packOrigin(m.Origin)
	}
	if m.Task != nil {
		packed.Task = &api.Task{Number: m.Task.Number, Description: m.Task.Description}
	}
	if m.Result != nil {
		packed.Result = packResult(m.Result)
	}
	return packed
}

var errMalformed = errors.New("it sent a malformed message: run the same release of place on both")

func unpackMessage(packed *api.Message) (dispatch.Message, error) {
	m := dispatch.Message{
		Kind: dispatch.Kind(min(packed.GetKind(), math.MaxUint8)), Job: dispatch.JobID(packed.GetJob()), Renew: packed.GetRenew(), Full: packed.GetFull(),
		Ticket: packed.GetTicket(), Index: packed.GetIndex(), Count: packed.GetCount(),
	}
	if packed.GetOrigin() != nil {
		m.Origin = unpackOrigin(packed.GetOrigin())
	}
	if packed.GetTask() != nil {
		m.Task = unpackTask(packed.GetTask())
	}
	if packed.GetResult() != nil {
		m.Result = unpackResult(packed.GetResult())
	}
	if !m.Check() {
		return m, errMalformed
	}
	return m, nil
}

func unpackProfile(p *api.Profile) dispatch.Profile {
	return dispatch.Profile{Name: p.GetName(), Labels: p.GetLabels(), Slots: int(p.GetSlots())}
}
