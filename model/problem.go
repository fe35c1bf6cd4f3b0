// Package model holds a fleet (Problem), what to do with it (Plan) and the
// rules that price it (RuleSet), and reads and writes their files.
package model

// Ids are dense indexes into a Problem's tables. They are text only in files.
type (
	// AppID indexes Problem.Apps.
	AppID int32
	// MachineID indexes Problem.Machines.
	MachineID int32
	// InstanceID indexes Problem.Instances.
	InstanceID int32
	// TaskID indexes Problem.Tasks.
	TaskID int32
)

// NoMachine is where an unplaced instance is.
const NoMachine MachineID = -1

// Problem is a fleet as it stands at the start. It is read-only once loaded.
type Problem struct {
	Dimensions []Dimension // by Resource
	Apps       []App
	Machines   []Machine
	Instances  []Instance
	Rules      []Rule
	Tasks      []Task

	Policy Policy
	Labels []*Label
	// Digests has the SHA-256 of each file that was read, unpacked, by the name of its flag.
	Digests map[string]string
	// Sources has the path and size of the same files.
	Sources map[string]Source

	Slots       int // points in a curve; 1 if all demands are flat
	SlotMinutes int // how long each point holds
	// DayUnknown says that SlotMinutes was not given and does not follow from Slots, so it is a placeholder. See RequireDay.
	DayUnknown bool
	// FlatSlotMinutes is set if all demands are flat. One slot is then the whole day, which is a multiple of this. See setDay.
	FlatSlotMinutes int
}

// Source is the file that a table was read from.
type Source struct {
	Path  string `json:"path"`
	Rows  int    `json:"rows"`  // of data
	Bytes int    `json:"bytes"` // of text, unpacked
	// Filled counts the cells that have a value, in each column whose cells may be empty.
	// For the apps and the machines, it counts those above 0 in each column after memory.
	Filled map[string]int `json:"filled,omitempty"`
}

// Minutes is the length of the day.
func (p *Problem) Minutes() int { return p.Slots * p.SlotMinutes }

// App is what each of its instances uses.
type App struct {
	Name   string
	Demand [][]Amount // by Resource, and then by point
}

// Machine is a host with a fixed capacity.
type Machine struct {
	Name     string
	Capacity []Amount // by Resource
	// Price multiplies the machine's whole cost. If no machine of a problem has one, each has the price One.
	Price Amount
}

// Instance is one long-running copy of an app.
type Instance struct {
	Name string
	App  AppID
	Home MachineID // where it runs at the start, or NoMachine
}

// Rule limits the instances of B on any machine that holds one of A.
type Rule struct {
	A, B AppID
	K    int
}

// Allowed is the most instances of B beside A. An instance does not count
// against its own rule, so A,A,k allows one more.
func (r Rule) Allowed() int {
	if r.A == r.B {
		return r.K + 1
	}
	return r.K
}

// Task is one node of a job's DAG: Count equal pieces of work.
type Task struct {
	Name        string
	CPU, Memory Amount
	Count       int
	Minutes     int
	After       []TaskID // must all have ended before any piece starts
}
