"""Propagation and the depth-first search, for Numba. The search can pause, and go on later."""

from typing import Any, NamedTuple

import numpy as np

from satdoku.solvers.compiled import records
from satdoku.solvers.compiled.jit import compiled, lowest_bit, ones, pointer, step
from satdoku.solvers.compiled.propagators import FAILED, choose, revise
from satdoku.solvers.compiled.records import KIND, LENGTH, LEVEL, LEVELS, VARIABLES
from satdoku.solvers.compiled.regions import OPEN

# The places in `State.status`.
DEPTH, NODES, DEAD_ENDS, WORK, FOUND, RESTART_AT, RESTARTS, NEXT, CALLS, FIELDS = range(10)
# What comes next, and why `search` returned.
START, BACK_UP, GUESS, SOLVED, PAUSED, EXHAUSTED = range(6)
EVERYTHING = -1
FIRST_RESTART = 100  # dead ends
DECAY = 1.003
# A guess is worth its blame, over the number of ways to go on less a half. These were tuned.
RECORD_BLAME = 4  # shared by the variables of the record that failed
CULPRIT_BLAME = 0.3
LINK_WEIGHT = 1.5
VALUE_SHARE = 0.15  # of the worst value's blame, for each variable that may take it
PLACES_WEIGHT = 1.4  # for a guess between a value's two places in a house


class State(NamedTuple):
    """All that one search needs. Lists by variable are ranges: `items[first[v]:first[v + 1]]`."""

    code: Any
    starts: Any  # of the records
    first: Any
    watchers: Any  # by variable, the numbers of its records
    peers: Any  # by variable, a bit for each variable that differs from it
    domains: Any
    queues: Any  # a ring of records for each level, and four more rows; see `_View`
    queued: Any
    buffers: Any
    blame: Any  # by variable, how often it was in a dead end; the last item is the next increase
    stack: Any  # by depth, the domains to go back to
    guesses: Any  # by depth, the variable that was guessed
    settled: Any  # by record, the mark of what it last left
    status: Any
    preferred: Any  # by variable, the values to try first
    houses: Any  # their records
    value_blame: Any  # by value, how often it led straight to a dead end
    links: Any  # of chaos regions: hidden variables that the answer decides, and worth a guess


@step
def _variables(code: Any, record: int) -> Any:
    return code[record + VARIABLES : record + VARIABLES + code[record + LENGTH]]


@compiled
def wire(code: Any, starts: Any, groups: Any, count: int) -> tuple[Any, Any, Any]:
    """Each variable's records and peers."""
    first, peers = np.zeros(count + 2, np.int64), np.zeros((count, (count + 63) // 64), np.int64)
    for record in starts:
        for variable in _variables(code, record):
            first[variable + 2] += 1
    for variable in range(count + 1):
        first[variable + 1] += first[variable]
    watchers = np.zeros(first[-1], np.int64)
    for number, record in enumerate(starts):
        for variable in _variables(code, record):
            watchers[first[variable + 1]] = number
            first[variable + 1] += 1
    for record in groups:
        members = _variables(code, record)
        for a in members:
            for b in members:
                peers[a, b >> 6] |= np.int64(a != b) << (b & 63)
    return first, watchers, peers


class _View(NamedTuple):
    """A state's arrays as pointers, for one call of `propagate`."""

    code: Any
    starts: Any
    first: Any
    watchers: Any
    peers: Any
    words: int  # in a variable's row of `peers`
    domains: Any
    blame: Any
    increase: float  # of the blame
    rings: Any  # by level, the records that wait to run, from its head to its tail
    size: int  # of a ring
    heads: Any
    tails: Any
    queued: Any  # by record, whether it is in a ring
    pending: Any  # a stack of the variables that changed; its first item is its height
    is_pending: Any
    masks: Any  # of the variables of the record that runs
    work: Any
    spare: Any
    settled: Any
    call: int
    status: Any


@step
def _view(e: State) -> _View:
    return _View(
        code=pointer(e.code),
        starts=pointer(e.starts),
        first=pointer(e.first),
        watchers=pointer(e.watchers),
        peers=pointer(e.peers),
        words=e.peers.shape[1],
        domains=pointer(e.domains),
        blame=pointer(e.blame),
        increase=e.blame[-1],
        rings=pointer(e.queues),
        size=e.queues.shape[1],
        heads=pointer(e.queues[LEVELS]),
        tails=pointer(e.queues[LEVELS + 1]),
        queued=pointer(e.queued),
        pending=pointer(e.queues[LEVELS + 2]),
        is_pending=pointer(e.queues[LEVELS + 3]),
        masks=pointer(e.buffers[0]),
        work=pointer(e.buffers[1]),
        spare=(pointer(e.buffers[2]), pointer(e.buffers[3]), pointer(e.buffers[4])),
        settled=pointer(e.settled),
        call=e.status[CALLS] << 24,
        status=pointer(e.status),
    )


@step
def _mark(masks: Any, n: int, call: int) -> int:
    """Domains only shrink within one call of `propagate`, so the same mark means the same domains."""
    for i in range(n):
        call += ones(masks[i])
    return call


@step
def _narrow(v: _View, variable: int, mask: int) -> bool:
    """Keep only these values, note the change, and say whether any is left."""
    v.domains[variable] &= mask
    if not v.is_pending[variable]:
        v.is_pending[variable] = 1
        v.pending[0] += 1
        v.pending[v.pending[0]] = variable
    return bool(v.domains[variable])


@step
def _spread_changes(v: _View) -> bool:
    """Each variable that changed wakes its records. If it has one value, its peers lose that."""
    alive = True
    while alive and v.pending[0]:
        variable = v.pending[v.pending[0]]
        v.pending[0] -= 1
        v.is_pending[variable], mask = 0, v.domains[variable]
        v.status[WORK] += 4
        for at in range(v.first[variable], v.first[variable + 1]):
            number = v.watchers[at]
            if not v.queued[number]:
                v.queued[number], level = 1, v.code[v.starts[number] + LEVEL]
                v.rings[level * v.size + (v.tails[level] & v.size - 1)] = number
                v.tails[level] += 1
        if mask & mask - 1:
            continue
        for word in range(v.words):
            rest = v.peers[variable * v.words + word]
            while rest:
                peer = 64 * word + lowest_bit(rest)
                rest &= rest - 1
                if v.domains[peer] & mask and not _narrow(v, peer, ~mask):
                    v.blame[peer] += v.increase
                    v.blame[variable] += v.increase
                    alive = False
    return alive


@step
def _next_record(v: _View) -> int:
    """Take the first of the cheapest records that wait, and give its number; -1 if none waits."""
    for level in range(LEVELS):
        if v.heads[level] != v.tails[level]:
            number: int = v.rings[level * v.size + (v.heads[level] & v.size - 1)]
            v.heads[level] += 1
            v.queued[number] = 0
            return number
    return -1


@step
def _fetch(v: _View, number: int) -> bool:
    """Copy a record's domains to `masks`, and say whether it needs to run."""
    code, record = v.code, v.starts[number]
    kind, n, own = code[record + KIND], code[record + LENGTH], record + VARIABLES
    for i in range(n):
        v.masks[i] = v.domains[code[own + i]]
    if kind >= records.CAGE and v.settled[number] == _mark(v.masks, n, v.call):
        return False  # it was woken by its own changes
    v.status[WORK] += n
    if kind == records.PATHS:
        v.status[WORK] += code[code[own + n] + 1 + n] // 4  # by its edges
    elif kind > records.PATHS or kind == records.REGIONS:
        v.status[WORK] += 8 * n
    return True


@step
def _store(v: _View, number: int, must: int) -> bool:
    """Narrow the domains to the `masks` that a record left, and say whether it can still hold."""
    code, masks, record = v.code, v.masks, v.starts[number]
    kind, n, own = code[record + KIND], code[record + LENGTH], record + VARIABLES
    if kind >= records.CAGE:
        mark = _mark(masks, n, v.call)
        v.settled[number] = mark if mark > v.call + n else 0  # single values get a last check
    for i in range(n):
        if v.domains[code[own + i]] & ~masks[i] and not _narrow(v, code[own + i], masks[i]):
            return False
        if not masks[i] & masks[i] - 1:
            must &= ~masks[i]
    while must and _claim(v, own, n, must & -must):
        must &= must - 1
    return not must


@step
def _claim(v: _View, own: int, n: int, bit: int) -> bool:
    """A value that must occur in a record goes to its only place, or leaves whoever sees them all."""
    places, home, seeing = 0, 0, v.work
    for word in range(v.words):
        seeing[word] = -1
    for i in range(n):
        if v.masks[i] & bit:
            places, home = places + 1, v.code[own + i]
            for word in range(v.words):
                seeing[word] &= v.peers[home * v.words + word]
    if places < 2:
        return places == 1 and (v.domains[home] == bit or _narrow(v, home, bit))
    for word in range(v.words):
        rest = seeing[word]
        while rest:
            peer = 64 * word + lowest_bit(rest)
            rest &= rest - 1
            if v.domains[peer] & bit and not _narrow(v, peer, ~bit):
                return False
    return True


@step
def _blame_record(v: _View, record: int) -> None:
    """The record of the regions spans the board, so it points at culprits by emptying their masks."""
    n, is_regions = v.code[record + LENGTH], v.code[record + KIND] == records.REGIONS
    for i in range(n):
        variable = v.code[record + VARIABLES + i]
        v.blame[variable] += v.increase * RECORD_BLAME / n
        if is_regions and not v.masks[i]:
            v.blame[variable] += v.increase * CULPRIT_BLAME


@compiled
def propagate(e: State, changed: int) -> bool:
    """Run the records until nothing changes, from one changed variable or from EVERYTHING.

    It says whether every variable has a value left. Either way, it leaves the queues empty.
    """
    e.status[CALLS] += 1
    e.status[WORK] += len(e.domains) // 16
    v = _view(e)
    for variable in range(len(e.domains)) if changed == EVERYTHING else range(changed, changed + 1):
        _narrow(v, variable, v.domains[variable])
    while _spread_changes(v):
        number = _next_record(v)
        if number < 0:
            return True
        if not _fetch(v, number):
            continue
        record = v.starts[number]
        if v.code[record + KIND] == records.CHOICE:
            must = choose(v.code, record, v.masks, v.work, v.spare)
        else:
            must = revise(v.code, record, v.masks, v.work)
        if must == FAILED or not _store(v, number, must):
            _blame_record(v, record)
            break
    while v.pending[0]:
        v.is_pending[v.pending[v.pending[0]]] = 0
        v.pending[0] -= 1
    while _next_record(v) >= 0:
        pass
    return False


@compiled
def best_variable(domains: Any, blame: Any, start: int, end: int) -> int:
    """Of these, the open variable with the most blame per value; -1 if none is open."""
    best, score = -1, 0.0
    for variable in range(start, end):
        mask = domains[variable]
        if mask & mask - 1 and blame[variable] > score * ones(mask):
            best, score = variable, blame[variable] / ones(mask)
    return best


@step
def _best_guess(e: State, answers: int) -> tuple[int, int]:
    """An open link or variable of the answer, or -1, and the values of which to try the first.

    Both sides of a guess should lead far: so the variable has few values, or the value two places.
    """
    code, domains, blame = pointer(e.code), pointer(e.domains), pointer(e.blame)
    worst, bonus = 0, 0.0
    for value, own in enumerate(e.value_blame):
        if own * VALUE_SHARE > bonus:
            worst, bonus = 1 << value, own * VALUE_SHARE
    best, score = -1, 0.0
    for variable in range(answers):
        mask = domains[variable]
        own = blame[variable] + (bonus if mask & worst else 0.0)
        if mask & mask - 1 and own > score * (ones(mask) - 0.5):
            best, score = variable, own / (ones(mask) - 0.5)
    for variable in e.links:
        if domains[variable] == OPEN and blame[variable] * LINK_WEIGHT > score:
            best, score = variable, blame[variable] * LINK_WEIGHT
    values = 0 if best < 0 else domains[best] & e.preferred[best] or domains[best]
    if ones(values) <= 2:
        return best, values
    for record in e.houses:
        start, once, twice, more = record + VARIABLES, 0, 0, 0
        for at in range(start, start + code[record + LENGTH]):
            more |= twice & domains[code[at]]
            twice |= once & domains[code[at]]
            once |= domains[code[at]]
        if twice == more:
            continue
        for at in range(start, start + code[record + LENGTH]):
            rare = domains[code[at]] & twice & ~more
            own = (blame[code[at]] + (bonus if rare & worst else 0.0)) * PLACES_WEIGHT / 1.5
            if rare and own > score:
                best, score, values = code[at], own, rare & worst or rare
    return best, values


@step
def _copy(source: Any, target: Any) -> None:
    for i in range(len(source)):
        target[i] = source[i]


@step
def _guess(e: State, answers: int) -> int:
    """Give an open variable one value, and stack the rest. Gives that variable; -1 if none is open."""
    variable, choices = _best_guess(e, answers)
    if variable < 0:
        variable = best_variable(e.domains, e.blame, answers, len(e.domains))
        choices = e.domains[variable]
    if variable >= 0:
        depth, bit = e.status[DEPTH], choices & -choices
        _copy(e.domains, e.stack[depth])
        e.stack[depth, variable] ^= bit
        e.domains[variable], e.guesses[depth] = bit, variable
        e.status[DEPTH] += 1
        e.status[NODES] += 1
    return variable


@step
def _back_up(e: State) -> int:
    """Go back to the other values of the last guess, or restart. Gives the variable that changed."""
    status = e.status
    if status[DEAD_ENDS] >= status[RESTART_AT] and not status[FOUND] and status[DEPTH] > 1:
        status[RESTARTS] += 1
        status[RESTART_AT] *= 3
        e.stack[0, e.guesses[0]] |= e.stack[1, e.guesses[0]]  # the first guess is not refuted yet
        status[DEPTH] = 1
    status[DEPTH] -= 1
    _copy(e.stack[status[DEPTH]], e.domains)
    return int(e.guesses[status[DEPTH]])


@step
def _blame_guess(e: State, variable: int, tried: int) -> None:
    """These values of the variable were a dead end. Later dead ends count for more."""
    blame = e.blame
    e.status[DEAD_ENDS] += 1
    if variable != EVERYTHING:
        blame[variable] += blame[-1]
        if ones(tried) == 1:
            e.value_blame[lowest_bit(tried)] += blame[-1]
    blame[-1] *= DECAY
    if blame[-1] > 1e100:
        for i in range(len(blame)):
            blame[i] = blame[i] * 1e-100 + 1e-200
        for i in range(len(e.value_blame)):
            e.value_blame[i] *= 1e-100


@compiled
def search(e: State, answers: int, most_found: int, most_work: int) -> int:
    """Go on until so many solutions are found in all, or so much work is done, or there are no more.

    Hidden variables, those from `answers` on, are guessed last, and one way to fill them is enough.
    Links are the exception.
    Until the first solution, a search that meets many dead ends starts again with what it learned.
    """
    status = e.status
    while status[WORK] < most_work:
        if status[NEXT] == START:
            variable = EVERYTHING
        elif status[NEXT] == BACK_UP:
            if not status[DEPTH]:
                return EXHAUSTED
            variable = _back_up(e)
        else:
            variable = _guess(e, answers)
            if variable < 0:
                while status[DEPTH] and e.guesses[status[DEPTH] - 1] >= answers:
                    if best_variable(e.stack[status[DEPTH] - 1], e.blame, 0, answers) >= 0:
                        break  # that guess was at a link
                    status[DEPTH] -= 1
                status[FOUND] += 1
                status[NEXT] = BACK_UP
                if status[FOUND] >= most_found:
                    return SOLVED
                continue
        status[NEXT], tried = GUESS, e.domains[max(variable, 0)]
        if not propagate(e, variable):
            status[NEXT] = BACK_UP
            _blame_guess(e, variable, tried)
    return PAUSED


@compiled
def dive(e: State, answers: int, blame: Any, lots: Any) -> float:
    """Guess by lot among the values that propagation leaves, until the answer is filled in.

    It gives the logarithm of one over this path's chance, or -1 at a dead end.
    """
    domains, before, chosen, weight = e.domains, e.stack[0], e.stack[1], 0.0
    for depth in range(answers + 1):
        variable = best_variable(domains, blame, 0, answers)
        if variable < 0:
            break
        rest, ways = domains[variable], 0
        _copy(domains, before)
        while rest:
            _copy(before, domains)
            domains[variable] = rest & -rest
            rest &= rest - 1
            if propagate(e, variable):
                ways += 1
                if lots[depth, ways] * ways < 1:  # so each of them is kept with equal chance
                    _copy(domains, chosen)
        if not ways:
            return -1.0
        _copy(chosen, domains)
        weight += np.log(ways)
    return weight
