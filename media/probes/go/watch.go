// Samples a running program as $FLEET_WATCH asks, in the form that src/evidence/running/watch.ts reads. watch.cjs
// splices it into a file of each binary, so it declares no name that the file could have.
package watch

import (
	fleetJSON "encoding/json"
	fleetOS "os"
	fleetRegexp "regexp"
	fleetRuntime "runtime"
	fleetStrconv "strconv"
	fleetStrings "strings"
	fleetTime "time"
)

func init() {
	type frame struct {
		File string `json:"file"`
		Line int    `json:"line"`
	}
	type sample struct {
		Thread string  `json:"thread,omitempty"`
		Note   string  `json:"note,omitempty"`
		Weight float64 `json:"weight"`
		Frames []frame `json:"frames"`
	}
	var plan struct{ Records, Wants string }
	process := fleetStrconv.Itoa(fleetOS.Getpid())
	if fleetJSON.Unmarshal([]byte(fleetOS.Getenv("FLEET_WATCH")), &plan) != nil || fleetOS.Getenv("FLEET_WATCHED") == process {
		return
	}
	fleetOS.Setenv("FLEET_WATCHED", process)

	save := func(samples []sample) {
		var text []byte
		for _, each := range samples {
			line, _ := fleetJSON.Marshal(each)
			text = append(append(text, line...), '\n')
		}
		file := plan.Records + "/watch-go-" + process
		fleetOS.WriteFile(file, text, 0600)
		fleetOS.Rename(file, file+".jsonl")
	}

	heading := fleetRegexp.MustCompile(`^goroutine (\d+) .*?\[([^\],]+)`)
	place := fleetRegexp.MustCompile(`(?m)^\t(.+):(\d+)`)
	var dump []byte
	goroutines := func() (samples []sample) {
		if dump == nil {
			dump = make([]byte, 4<<20)
		}
		// The first is this one.
		for _, text := range fleetStrings.Split(string(dump[:fleetRuntime.Stack(dump, true)]), "\n\n")[1:] {
			head := heading.FindStringSubmatch(text)
			if head == nil {
				continue
			}
			each := sample{Thread: process + "-" + head[1], Note: head[2], Frames: []frame{}}
			for _, found := range place.FindAllStringSubmatch(fleetStrings.Split(text, "\ncreated by ")[0], -1) {
				line, _ := fleetStrconv.Atoi(found[2])
				each.Frames = append(each.Frames, frame{found[1], line})
			}
			samples = append(samples, each)
		}
		return samples
	}

	allocations := func() (samples []sample) {
		fleetRuntime.GC()
		count, _ := fleetRuntime.MemProfile(nil, false)
		records := make([]fleetRuntime.MemProfileRecord, count+50)
		count, _ = fleetRuntime.MemProfile(records, false)
		for at := 0; at < count && at < len(records); at++ {
			record := records[at]
			if record.InUseObjects() == 0 {
				continue
			}
			// A small object is sampled about once in every MemProfileRate bytes.
			bytes := record.InUseBytes() + record.InUseObjects()*int64(fleetRuntime.MemProfileRate)
			each := sample{Weight: float64(bytes), Frames: []frame{}}
			for callers, more := fleetRuntime.CallersFrames(record.Stack()), true; more; {
				var caller fleetRuntime.Frame
				caller, more = callers.Next()
				each.Frames = append(each.Frames, frame{caller.File, caller.Line})
			}
			samples = append(samples, each)
		}
		return samples
	}

	if plan.Wants == "memory" {
		fleetRuntime.MemProfileRate = 16 << 10
	}
	go func() {
		var samples []sample
		var memory fleetRuntime.MemStats
		var most uint64
		seen := map[string]int{}
		for tick, last := 0, fleetTime.Now(); ; tick++ {
			fleetTime.Sleep(5 * fleetTime.Millisecond)
			switch plan.Wants {
			case "hang":
				if _, absent := fleetOS.Stat(plan.Records + "/look"); absent == nil && tick%10 == 0 {
					samples = append(samples, goroutines()...)
					save(samples)
				}
			case "time":
				elapsed := fleetTime.Since(last).Seconds()
				last = fleetTime.Now()
				for _, each := range goroutines() {
					if each.Note != "running" && each.Note != "runnable" && each.Note != "syscall" && each.Note != "sleep" {
						continue
					}
					key, _ := fleetJSON.Marshal(each.Frames)
					if _, known := seen[string(key)]; !known {
						seen[string(key)] = len(samples)
						samples = append(samples, sample{Frames: each.Frames})
					}
					samples[seen[string(key)]].Weight += elapsed
				}
				if tick%5 == 0 {
					save(samples)
				}
			case "memory":
				if fleetRuntime.ReadMemStats(&memory); memory.HeapAlloc > most+most/5 {
					held := allocations()
					if fleetRuntime.ReadMemStats(&memory); memory.HeapAlloc > most {
						most = memory.HeapAlloc
						save(held)
					}
				}
			case "peak":
				if fleetRuntime.ReadMemStats(&memory); memory.Sys > most {
					most = memory.Sys
					save([]sample{{Weight: float64(most), Frames: []frame{}}})
				}
			}
		}
	}()
}
