package league

// Result is a league as it stands. Apart from Played and Timings, it follows
// from the games alone.
type Result struct {
	Game    string `json:"game"`
	Seats   int    `json:"seats"`
	Seed    uint64 `json:"seed"`
	Opening int    `json:"opening"`
	// MaxOpening, if not 0, bounds the openings that are lengthened so as not to repeat.
	MaxOpening int `json:"max_opening,omitempty"`
	// Openings is the size of the set of openings, if there is one.
	Openings int `json:"openings,omitempty"`
	// Games counts all the league's games, and Played those that this Run added.
	Games  int `json:"games"`
	Played int `json:"played"`
	// MissingGames counts those that the latest Run asked for and that are yet to
	// be played; in a sequential test that has not ended, the most that it may take.
	MissingGames int `json:"missing_games"`
	// Anchor is the agent whose Elo is 0, if one was named.
	Anchor string `json:"anchor,omitempty"`
	// Ratings holds the agents that have played, strongest first: by Elo or, solo, by return.
	Ratings []Rating `json:"ratings"`
	// Pairs holds those that have met. A is the one that was named first.
	Pairs []Pair `json:"pairs"`
	// SeatAdvantage holds each seat's advantage, in Elo.
	SeatAdvantage []Estimate `json:"seat_advantage"`
	// DrawRate is the model's share of draws between equal agents in equal seats.
	DrawRate float64   `json:"draw_rate"`
	SPRT     *Verdict  `json:"sprt,omitempty"`
	Forfeits []Forfeit `json:"forfeits"`
	// Adjudication is nil unless scores end games, and TablebasePieces 0 unless a
	// tablebase does. Adjudicated counts the games that either ended.
	Adjudication    *Adjudication `json:"adjudication,omitempty"`
	TablebasePieces int           `json:"tablebase_pieces,omitempty"`
	Adjudicated     []Adjudicated `json:"adjudicated,omitempty"`
	// IgnoredMaxSteps, with any exploitability, is the step limit that it ignores.
	IgnoredMaxSteps int `json:"ignored_max_steps,omitempty"`
	// TimeMargin is that of Config in seconds, if any agent has a limit in seconds.
	TimeMargin float64 `json:"time_margin,omitempty"`
	// Timings is in the order of Ratings.
	Timings []Timing `json:"timings"`
	// Out is the league's folder, and Dataset that of its games, if any.
	Out     string `json:"out,omitempty"`
	Dataset string `json:"dataset,omitempty"`
	// Report is the page that Run wrote.
	Report string `json:"report,omitempty"`

	places []place // by pair
}

// place says where a Pair's agents stand in Ratings, which their names need not
// tell, and holds B's score, which with over two seats is not the rest of A's.
type place struct {
	a, b   int
	scoreB float64
	// scoredA and scoredB say that each won or drew a rated game.
	scoredA, scoredB bool
}

// Estimate is a figure with its 95% interval.
type Estimate struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Rating is an agent's Elo with its 95% interval, and its other measures.
type Rating struct {
	Agent string  `json:"agent"`
	Elo   float64 `json:"elo"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
	// Games counts those that the rating rests on: no repeats, and no partial rounds.
	Games int `json:"games"`
	// Superiority is the confidence that its Elo is above the next agent's. It
	// is nil for the last. Unlike the intervals, it does not depend on the anchor.
	Superiority *float64 `json:"superiority"`
	// Unbounded says that no agent further down scored in a rated game against this
	// one or any above it. The size of that gap then comes from the prior.
	Unbounded bool `json:"unbounded"`
	// Reference marks the agents whose mean Elo is 0: the anchor or, without
	// one, all but a minority that an unbounded gap cuts off.
	Reference bool `json:"reference"`
	// NashWeight is its share in the equilibrium mix of agents, and NashAverage
	// its expected score against that mix. They are nil unless all pairs have met.
	NashWeight  *float64 `json:"nash_weight"`
	NashAverage *float64 `json:"nash_average"`
	// Return is the mean return in a solo game.
	Return *Estimate `json:"return,omitempty"`
	// Truncated counts its solo episodes that were cut short, whose returns so far are in that mean.
	Truncated  int         `json:"truncated,omitempty"`
	Checkpoint *Checkpoint `json:"checkpoint,omitempty"`
	// Exploitability is nil if it was not asked for, or for the reason in Unmeasured.
	Exploitability *float64 `json:"exploitability,omitempty"`
	Unmeasured     string   `json:"unmeasured,omitempty"`
	// Endgames is nil if they were not measured.
	Endgames *Endgames `json:"endgames,omitempty"`
}

// Pair is the record of A against B. Wins, Draws, Losses and Truncated sum to
// the games played. In a solo game, the higher return on the same seed wins.
type Pair struct {
	A      string `json:"a"`
	B      string `json:"b"`
	Wins   int    `json:"wins"`
	Draws  int    `json:"draws"`
	Losses int    `json:"losses"`
	// Truncated games score as draws.
	Truncated int `json:"truncated"`
	// ForfeitsA and ForfeitsB count the games, among those above, that each gave up.
	ForfeitsA int `json:"forfeits_a"`
	ForfeitsB int `json:"forfeits_b"`
	// Adjudicated counts the games, among those above, that were.
	Adjudicated int `json:"adjudicated"`
	// Repeats counts the games of rounds that only repeated an earlier one, with
	// nothing drawn at random.
	Repeats int `json:"repeats"`
	// RatedGames counts the games that every figure below rests on: whole rounds,
	// and no repeats. If there are none, Score and the returns are those of the
	// partial round, and the interval is 0 to 1.
	RatedGames int `json:"rated_games"`
	// Score is A's mean return mapped to 0 to 1, with its 95% interval.
	Score     float64 `json:"score"`
	ScoreLow  float64 `json:"score_low"`
	ScoreHigh float64 `json:"score_high"`
	// ReturnA and ReturnB are the mean returns of each player's seats.
	ReturnA float64 `json:"return_a"`
	ReturnB float64 `json:"return_b"`
	// Pentanomial counts the rounds in which A took 0, ½, 1, 1½ and 2 points. It
	// and the figures below are nil unless there are two seats and a whole round.
	Pentanomial *[5]int `json:"pentanomial,omitempty"`
	// Elo is the lead that Score predicts, and NElo that lead in normalised Elo.
	// Each error is half the width of a 95% interval. A figure is nil where it
	// would be infinite, and all but Elo are if every round scored alike.
	Elo       *float64 `json:"elo,omitempty"`
	EloError  *float64 `json:"elo_error,omitempty"`
	NElo      *float64 `json:"nelo,omitempty"`
	NEloError *float64 `json:"nelo_error,omitempty"`
}

// Forfeit counts the games that an agent gave up for one reason.
type Forfeit struct {
	Agent  string `json:"agent"`
	Reason string `json:"reason"`
	Games  int    `json:"games"`
}
