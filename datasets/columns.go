package datasets

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
)

// A block stores like with like, because each column then compresses to about
// its entropy. No episode's encoding depends on another's.
const (
	colEpisode = iota
	colFlags
	colChangeCount
	colChangeGap
	colChangeBits
	colLegalCount
	colLegalGap
	colChoice
	colChance
	colRewards
	colPolicy
	colValues
	colReported // from version 2 on, as are the rest
	colScore
	colDepth
	colNodes
	colLineLength
	colLine
	columnCount
)

// columnsOf returns the number of columns in a version of the format.
func columnsOf(version int) int {
	if version == 1 {
		return colReported
	}
	return columnCount
}

// hasReports is added to the stored End of an episode whose count of reports follows it.
const hasReports = 1 << 6

// The bits of a step's byte in colFlags.
const (
	seatBits   = 0b111
	hasChance  = 1 << 3
	hasRewards = 1 << 4
	hasValues  = 1 << 5

	policyBits    = 0b11 << 6
	policyUniform = 1 << 6
	policyOneHot  = 2 << 6 // 1 for the action taken
	policyStored  = 3 << 6
)

// ErrEpisodeTooLarge refuses an episode that is past the limits of the format.
var ErrEpisodeTooLarge = input.Errorf("the episode is over the limit of %d MiB in memory or %d MiB encoded",
	maxDecodedEpisode>>20, maxEncodedEpisode>>20)

// previous holds the observations that the next ones are stored as changes to.
type previous struct {
	blank []byte                 // an observation of zeros
	seen  [env.MaxPlayers][]byte // by seat
}

func (p *previous) forgetObservations() {
	for seat := range p.seen {
		p.seen[seat] = p.blank
	}
}

// columns holds encoded episodes before compression.
type columns struct {
	spaces
	previous
	reportIndex // of the episode being added
	data        [columnCount][]byte
	version     int  // the lowest version of the format that holds data
	labelled    bool // a report's line may begin with any legal action
}

func newColumns(s spaces) *columns {
	return &columns{spaces: s, version: 1, previous: previous{blank: make([]byte, s.observation)}}
}

func (c *columns) size() int {
	size := 0
	for _, column := range &c.data {
		size += len(column)
	}
	return size
}

func (c *columns) capacity() int {
	size := 0
	for _, column := range &c.data {
		size += cap(column)
	}
	return size
}

// reset empties the columns, and frees their memory if it is more than keep bytes.
func (c *columns) reset(keep int) {
	if c.capacity() > keep {
		clear(c.data[:])
	}
	for i := range c.data {
		c.data[i] = c.data[i][:0]
	}
	c.version, c.reportIndex = 1, reportIndex{}
}

// add appends e, or nothing if e does not fit the spaces. Unless log is nil,
// it holds the steps, and e has none.
func (c *columns) add(e *Episode, log *stepLog) error {
	if err := c.check(e, log, c.labelled); err != nil {
		return err
	}
	before, versionBefore, sizeBefore := c.data, c.version, c.size()
	c.putEpisode(e, log)
	if c.size()-sizeBefore > maxEncodedEpisode {
		c.data, c.version = before, versionBefore
		return ErrEpisodeTooLarge
	}
	return nil
}

func (s spaces) check(e *Episode, log *stepLog, labelled bool) error {
	steps, cost := len(e.Steps), len(e.Steps)*s.stepCost()
	if log != nil {
		if log.spaces != s {
			return errors.New("it is of a game with other seats, actions or observations")
		}
		steps, cost = log.count, log.cost
	}
	wrongSize := func(observation []byte) bool { return len(observation) != s.observation }
	switch {
	case !e.End.valid():
		return errors.New("it has no valid end")
	case len(e.Agents) != 0 && len(e.Agents) != s.players:
		return fmt.Errorf("it has %d agents for %d seats", len(e.Agents), s.players)
	case len(e.Returns) != s.players:
		return fmt.Errorf("it has %d returns for %d seats", len(e.Returns), s.players)
	case len(e.FinalObservations) != s.players || slices.ContainsFunc(e.FinalObservations, wrongSize):
		return fmt.Errorf("it needs a final observation of %d bytes for each seat", s.observation)
	case e.FinalSeat < env.Nobody || e.FinalSeat >= s.players:
		return fmt.Errorf("its final seat is %d", e.FinalSeat)
	case e.Opening < 0 || e.Opening > steps:
		return fmt.Errorf("it has %d opening steps among %d", e.Opening, steps)
	}
	cost += len(e.Tags)*tagCost + len(e.Chance)*actionCost
	for i := range e.Steps {
		step := &e.Steps[i]
		if err := s.checkStep(step, labelled); err != nil {
			return fmt.Errorf("step %d: %w", i, err)
		}
		cost += (len(step.Legal)+len(step.Chance))*actionCost + reportCost(step.Report)
	}
	if cost > maxDecodedEpisode {
		return ErrEpisodeTooLarge
	}
	return nil
}

func (s spaces) checkLegal(legal []env.Action) error {
	last := env.Action(-1)
	for _, a := range legal {
		if a <= last || int(a) >= s.actions {
			return fmt.Errorf("the legal actions do not ascend from 0 to below %d", s.actions)
		}
		last = a
	}
	return nil
}

func (s spaces) checkStep(step *Step, labelled bool) error {
	if err := s.checkLegal(step.Legal); err != nil {
		return err
	}
	switch {
	case !slices.Contains(step.Legal, step.Action):
		return fmt.Errorf("action %d is not among the legal ones", step.Action)
	case step.Seat < 0 || step.Seat >= s.players:
		return fmt.Errorf("there is no seat %d", step.Seat)
	case len(step.Observation) != s.observation:
		return fmt.Errorf("the observation has %d bytes, not %d", len(step.Observation), s.observation)
	case len(step.Rewards) != s.players:
		return fmt.Errorf("there are %d rewards for %d seats", len(step.Rewards), s.players)
	}
	if step.Report != nil {
		if err := checkReport(step, labelled); err != nil {
			return err
		}
	}
	return checkAnswer(len(step.Policy), len(step.Values), len(step.Legal), s.players)
}

func (c *columns) putEpisode(e *Episode, log *stepLog) {
	c.putChance(e.Chance)
	steps := c.putSteps(e, log)
	for seat, observation := range e.FinalObservations {
		c.putObservation(seat, observation)
	}

	c.data[colEpisode] = binary.LittleEndian.AppendUint64(c.data[colEpisode], e.Seed)
	c.putNumber(colEpisode, steps)
	c.putNumber(colEpisode, e.Opening)
	c.putEnd(e.End)
	for _, n := range [...]int{e.FinalSeat - env.Nobody, len(e.Agents), len(e.Tags)} {
		c.putNumber(colEpisode, n)
	}
	c.putTexts(e.Rules, e.Start, e.Reason)
	c.putTexts(e.Agents...)
	for _, tag := range e.Tags {
		c.putTexts(tag.Key, tag.Value)
	}
	c.putDoubles(colEpisode, e.Returns)
}

// putSteps returns their number.
func (c *columns) putSteps(e *Episode, log *stepLog) int {
	if log != nil {
		for i := range c.data {
			c.data[i] = log.appendColumn(c.data[i], i)
		}
		c.seen, c.reportIndex = log.seen, log.reportIndex
		return log.count
	}
	c.forgetObservations()
	c.reportIndex = reportIndex{}
	for i := range e.Steps {
		c.putStep(&e.Steps[i])
	}
	return len(e.Steps)
}

func (c *columns) putEnd(end End) {
	c.version = max(c.version, end.version())
	if c.reports == 0 {
		c.putNumber(colEpisode, int(end))
		return
	}
	c.version = max(c.version, 2)
	c.putNumber(colEpisode, int(end)+hasReports)
	c.putNumber(colEpisode, c.reports)
}

func (c *columns) putStep(s *Step) {
	c.putObservation(s.Seat, s.Observation)
	c.putNumber(colLegalCount, len(s.Legal))
	gaps, next, choice := c.data[colLegalGap], env.Action(0), 0
	for i, a := range s.Legal {
		gaps, next = binary.AppendUvarint(gaps, uint64(a-next)), a+1
		if a == s.Action {
			choice = i
		}
	}
	c.data[colLegalGap] = gaps
	c.putNumber(colChoice, choice)

	flags := byte(s.Seat) | policyKind(s.Policy, choice)
	if flags&policyBits == policyStored {
		c.putSingles(colPolicy, s.Policy)
	}
	if len(s.Chance) > 0 {
		flags |= hasChance
		c.putChance(s.Chance)
	}
	if slices.ContainsFunc(s.Rewards, func(r float64) bool { return r != 0 }) {
		flags |= hasRewards
		c.putDoubles(colRewards, s.Rewards)
	}
	if len(s.Values) > 0 {
		flags |= hasValues
		c.putSingles(colValues, s.Values)
	}
	c.data[colFlags] = append(c.data[colFlags], flags)
	if s.Report == nil {
		c.skipped++
	} else {
		c.putReport(s.Report, s.Action)
	}
}

func policyKind(policy []float32, choice int) byte {
	if len(policy) == 0 {
		return 0
	}
	share := 1 / float32(len(policy))
	uniform, oneHot := true, policy[choice] == 1
	for i, p := range policy {
		uniform = uniform && p == share
		oneHot = oneHot && (p == 0 || i == choice)
	}
	switch {
	case oneHot && len(policy) > 1:
		return policyOneHot
	case uniform:
		return policyUniform
	default:
		return policyStored
	}
}

// putObservation stores where, and by which bits, now differs from the seat's previous observation.
func (c *columns) putObservation(seat int, now []byte) {
	before := c.seen[seat][:len(now)]
	c.seen[seat] = now
	gaps, changes := c.data[colChangeGap], c.data[colChangeBits]
	at, next := 0, 0
	for ; at+8 <= len(now); at += 8 {
		word := binary.LittleEndian.Uint64(now[at:at+8]) ^ binary.LittleEndian.Uint64(before[at:at+8])
		for word != 0 {
			shift := bits.TrailingZeros64(word) &^ 7
			gaps, changes = binary.AppendUvarint(gaps, uint64(at+shift/8-next)), append(changes, byte(word>>shift))
			next = at + shift/8 + 1
			word &^= 0xff << shift
		}
	}
	for ; at < len(now); at++ {
		if change := now[at] ^ before[at]; change != 0 {
			gaps, changes = binary.AppendUvarint(gaps, uint64(at-next)), append(changes, change)
			next = at + 1
		}
	}
	c.putNumber(colChangeCount, len(changes)-len(c.data[colChangeBits]))
	c.data[colChangeGap], c.data[colChangeBits] = gaps, changes
}

func (c *columns) putChance(outcomes []env.Action) {
	c.putNumber(colChance, len(outcomes))
	for _, outcome := range outcomes {
		c.data[colChance] = binary.AppendUvarint(c.data[colChance], uint64(uint32(outcome)))
	}
}

func (c *columns) putNumber(column, n int) {
	c.data[column] = binary.AppendUvarint(c.data[column], uint64(n))
}

func (c *columns) putTexts(texts ...string) {
	for _, text := range texts {
		c.putNumber(colEpisode, len(text))
		c.data[colEpisode] = append(c.data[colEpisode], text...)
	}
}

func (c *columns) putDoubles(column int, numbers []float64) {
	for _, x := range numbers {
		c.data[column] = binary.LittleEndian.AppendUint64(c.data[column], math.Float64bits(x))
	}
}

func (c *columns) putSingles(column int, numbers []float32) {
	for _, x := range numbers {
		c.data[column] = binary.LittleEndian.AppendUint32(c.data[column], math.Float32bits(x))
	}
}
