LINT := go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
GEN := internal/kernel/gen

.PHONY: build demo test fuzz race lint generate bench bench-kernels dist extras

build:
	go build -o bin/place ./cmd/place

demo: build
	bin/place generate -o demo
	bin/place solve demo --time 8s -o demo/plan.csv --report demo/report.html
	bin/place score demo demo/plan.csv

test:
	go test ./...

FUZZTIME := 5m
fuzz:
	grep -rHo --include='*_test.go' '^func Fuzz[A-Za-z]*' . | while IFS=': ' read -r file _ target; do \
	  go test "$$(dirname "$$file")" -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) || exit; \
	done

# The race detector cannot see into assembly, so this runs the portable path.
# It leaves out gonum and the tests of long searches, which would take ten minutes and share no other state.
LONG := Digests|TinyFleets|TinyPricedFleets|ScalingThePrices|EveryPriceDiffers|EveryPlanIsValid|TooFewOpen|EqualInstances|CouldStayHome|MigrateReaches|PlantedBreach|ThirtyNights|ABudgetBuys|RepairsStarts|HoldsUnderRandom|ScheduleByConstruction|TrialsAgree|Browser
race:
	go test -race -tags purego -gcflags 'gonum.org/...=-race=false' -skip '$(LONG)' ./...

lint:
	go vet ./...
	GOARCH=arm64 go vet ./...
	$(LINT) run ./...
	cd $(GEN) && go vet . && $(LINT) run .

generate:
	go generate ./internal/kernel ./internal/dispatch/api

# FLEETS lists DIR or DIR:SETS, such as gsac:a,b,c,d,e. Without it, a fleet is generated.
TIME := 60s
SEEDS := 3
bench: build
	go run ./tools/bench run --time $(TIME) --seeds $(SEEDS) $(FLEETS)

bench-kernels:
	go test -run '^$$' -bench . ./internal/kernel ./solver/internal/anneal

# On a tagged commit, SNAPSHOT= gives the packages the tag's version.
SNAPSHOT := --snapshot
dist:
	goreleaser release --clean $(SNAPSHOT)

# What the packages hold beside the program: completions, and the licences of what is linked into it.
extras: build
	mkdir -p bin/extras/completions
	for shell in bash zsh fish; do bin/place completion $$shell > bin/extras/completions/place.$$shell || exit; done
	go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/place | sort -u | \
	  while read -r module dir; do \
	    find "$$dir" -maxdepth 1 -type f \( -iname 'licen[sc]e*' -o -iname 'notice*' \) -exec printf '\n==== %s\n\n' "$$module" \; -exec cat {} \; ; \
	  done > bin/extras/THIRD_PARTY.txt
