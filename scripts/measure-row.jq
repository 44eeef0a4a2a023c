# A row of scripts/measure, named $name, from games on a board of $size in which Mizi has seat 0.
# A game that the opponent forfeited is left out. The games of an opening are not independent, so the
# interval is taken over the openings, or over games marked `alone`.
def percent: . * 1000 | round / 10;
def mizis_color: if .seats[0] == 0 then "black" else "white" end;
def points: if .result == "draw" then 0.5 elif .result == mizis_color then 1 else 0 end;
def is_forfeit: .ending | IN("five", "foul", "draw", "adjudicated") | not;
def searches: .seats as $seats | .moves | to_entries[] | select($seats[.key % 2] == 0)
    | .value.message // "" | scan("by (?:mcts|alphabeta)");
# A game's `opening` counts its first stones. Their distances from the middle lines are the same in every mirror image.
def opening: .moves[:.opening] | map(.at | [explode[0] - 96, (.[1:] | tonumber)] | map(2 * . - $size - 1 | fabs) | sort);

map(select(is_forfeit and points == 1 | not))
| if length == 0 then error("the opponent forfeited every game of \($name)") else . end
| (map(points) | add / length) as $score
| (group_by(if .alone then [.opening, .number] else opening end) | map(map(points - $score) | add | . * .) | add) as $squares
| (1.96 * ($squares | sqrt) / length) as $margin
| map(points) as $points | map(searches) as $searches
| def count($wanted): map(select(. == $wanted)) | length;
  "| \($name) | +\($points | count(1)) =\($points | count(0.5)) -\($points | count(0))"
+ " | \($score | percent)% (\([$score - $margin, 0] | max | percent) to \([$score + $margin, 1] | min | percent))"
+ " | \(($searches | count("by mcts")) / ([($searches | length), 1] | max) | percent)%"
+ " | \(map(select(is_forfeit)) | length) |"
