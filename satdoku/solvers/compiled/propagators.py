"""What each kind of record allows, for Numba. `problem/propagators.py` says the same readably.

A propagator takes the code, the place of the record's data in it, and the masks of the record's
`n` variables, which it narrows. It gives FAILED, or a mask of values that must occur among them.
With single values its answer is exact.
"""

from typing import Any

from satdoku.solvers.compiled import records
from satdoku.solvers.compiled.jit import compiled, highest_bit, lowest_bit, ones, step
from satdoku.solvers.compiled.records import KIND, LENGTH, VARIABLES
from satdoku.solvers.compiled.regions import regions

FAILED = -1


@step
def _house(code: Any, data: int, masks: Any, n: int) -> int:
    """A value with one place goes there."""
    once = twice = 0
    for i in range(n):
        twice |= once & masks[i]
        once |= masks[i]
    if once != code[data]:
        return FAILED
    for i in range(n):
        single = masks[i] & ~twice
        if single:
            if single & single - 1:
                return FAILED
            masks[i] = single
    return 0


@step
def _pointing(masks: Any, n: int) -> int:
    """The values with two or three places, which may all be seen from somewhere else."""
    once = twice = thrice = more = 0
    for i in range(n):
        more |= thrice & masks[i]
        thrice |= twice & masks[i]
        twice |= once & masks[i]
        once |= masks[i]
    return twice & ~more


@step
def _distinct(masks: Any, n: int) -> int:
    taken = union = 0
    for i in range(n):
        union |= masks[i]
        if not masks[i] & masks[i] - 1:
            if taken & masks[i]:
                return FAILED
            taken |= masks[i]
    for i in range(n):
        if masks[i] & masks[i] - 1:
            masks[i] &= ~taken
    if ones(union) < n:
        return FAILED
    return union & ~taken if ones(union) == n else 0


@step
def _pair(code: Any, data: int, masks: Any) -> int:
    table, rest, first, second, must = code[data], masks[0], 0, 0, -1
    while rest:
        bit = rest & -rest
        rest ^= bit
        partners = code[table + lowest_bit(bit)] & masks[1]
        if partners:
            first, second = first | bit, second | partners
            must &= bit if partners & partners - 1 else bit | partners
    masks[0], masks[1] = first, second
    return must if first else FAILED


@step
def _first_of_two(a: int, b: int, values: int) -> int:
    """Which of two values the mask `a` can take, if the mask `b` is to take the other."""
    low = values & -values
    high = values ^ low
    return (a & low if b & high else 0) | (a & high if b & low else 0)


@step
def _serves_all(masks: Any, places: Any, count: int, values: int) -> bool:
    """Whether the masks at the first so many places each have one of the values."""
    k = 0
    while k < count and masks[places[k]] & values:
        k += 1
    return k == count


@step
def _cage(code: Any, data: int, masks: Any, n: int, work: Any) -> int:
    """Different values whose set is one of a list. The last variable may be their total."""
    has_total, sets = code[data], code[data + 1]
    cells, fixed, union, free = n - has_total, 0, 0, 0
    for i in range(cells):
        if masks[i] & masks[i] - 1:
            union |= masks[i]
            work[free] = i
            free += 1
        elif fixed & masks[i]:
            return FAILED
        else:
            fixed |= masks[i]
    totals = masks[cells] if has_total else 1
    allowed, reached, must, first, second = 0, 0, -1, 0, 0
    a, b = (masks[work[0]], masks[work[1]]) if free == 2 else (0, 0)
    while totals:
        total = totals & -totals
        totals ^= total
        start = sets + lowest_bit(total)
        for at in range(sets + code[start], sets + code[start + 1]):
            rest = code[at] ^ fixed
            if rest & (fixed | ~union):
                continue
            if free == 2:  # then each order is tried
                mine = _first_of_two(a, b, rest)
                if not mine:
                    continue
                first, second = first | mine, second | (rest if mine == rest else rest ^ mine)
            elif not _serves_all(masks, work, free, rest):
                continue
            allowed, reached, must = allowed | rest, reached | total, must & rest
    if not reached:
        return FAILED
    for k in range(free):
        masks[work[k]] &= allowed
    if free == 2:
        masks[work[0]], masks[work[1]] = a & first, b & second
    if has_total:
        masks[cells] = reached
    return must


@step
def _sum(code: Any, data: int, masks: Any, n: int, work: Any) -> int:
    """By bounds; and where the totals that can be reached fit a word, by those as its bits."""
    low, high, spread = code[data], code[data + 1], 0
    for i in range(n):
        weight, least, most = code[data + 2 + i], lowest_bit(masks[i]), highest_bit(masks[i])
        floor = weight * (least if weight > 0 else most)
        work[i], work[n + i] = least, most
        low, high, spread = low - floor, high - floor, spread + abs(weight) * (most - least)
    if high < 0 or low > spread or low > high:
        return FAILED
    if low <= 0 and high >= spread:
        return 0
    if spread > 62:
        for i in range(n):
            weight, least, most = code[data + 2 + i], work[i], work[n + i]
            up, down = min(high // abs(weight), 62), min((spread - low) // abs(weight), 62)
            if weight < 0:
                up, down = down, up
            top, bottom = min(least + up, most), min(max(most - down, least), least + up + 1)
            masks[i] &= (2 << top) - (1 << bottom)
        return 0
    reached = 1
    for i in range(n):
        work[2 * n + i] = before = reached
        weight, rest, reached = code[data + 2 + i], masks[i], 0
        base = work[i] if weight > 0 else work[n + i]
        while rest:
            reached |= before << weight * (lowest_bit(rest) - base)
            rest &= rest - 1
    wanted = reached & (2 << min(high, spread)) - (1 << max(low, 0))
    if not wanted:
        return FAILED
    for i in range(n - 1, -1, -1):
        weight, rest, earlier = code[data + 2 + i], masks[i], 0
        base = work[i] if weight > 0 else work[n + i]
        while rest:
            ways = wanted >> weight * (lowest_bit(rest) - base) & work[2 * n + i]
            earlier |= ways
            if not ways:
                masks[i] ^= rest & -rest
            rest &= rest - 1
        wanted = earlier
    return 0


@step
def _count(code: Any, data: int, masks: Any, n: int) -> int:
    low, high, counted, sure, possible = code[data], code[data + 1], code[data + 2], 0, 0
    for i in range(n):
        if masks[i] & counted:
            possible += code[data + 3 + i]
            sure += 0 if masks[i] & ~counted else code[data + 3 + i]
    if sure > high or possible < low or low > high:
        return FAILED
    for i in range(n):
        if masks[i] & counted and masks[i] & ~counted:
            if sure + code[data + 3 + i] > high:
                masks[i] &= ~counted
            elif possible - code[data + 3 + i] < low:
                masks[i] &= counted
    return counted if sure == 0 < low and not counted & counted - 1 else 0


@step
def _paths(code: Any, data: int, masks: Any, n: int, work: Any) -> int:
    """A sweep forward and one back. Per node, `work` holds the values that every way to it uses,
    or -1 if there is no way; and then whether the end can be reached from it."""
    graph = code[data]
    nodes = code[graph]
    for node in range(nodes):
        work[node], work[nodes + node] = -1, 0
    work[0] = 0
    for i in range(n):
        for edge in range(graph + code[graph + 1 + i], graph + code[graph + 2 + i], 3):
            on = code[edge + 2] & masks[i]
            if on and work[code[edge]] >= 0:
                work[code[edge + 1]] &= work[code[edge]] | (0 if on & on - 1 else on)
    if work[nodes - 1] < 0:
        return FAILED
    work[2 * nodes - 1] = 1
    for i in range(n - 1, -1, -1):
        values = 0
        for edge in range(graph + code[graph + 1 + i], graph + code[graph + 2 + i], 3):
            if work[nodes + code[edge + 1]] and code[edge + 2] & masks[i] and work[code[edge]] >= 0:
                work[nodes + code[edge]] = 1
                values |= code[edge + 2]
        masks[i] &= values
    return int(work[nodes - 1])


@step
def _piece(code: Any, data: int, masks: Any, n: int, work: Any) -> int:
    """A walk from a certain member. What it misses is no member, and a cell that stands between
    two certain members is one (Tarjan's cut vertices). A small piece also has a reach."""
    members, least, most, near = code[data], code[data + 1], code[data + 2], data + 3
    order, back, certain, tried, stack = 0, n, 2 * n, 3 * n, 4 * n  # the parts of `work`
    root, sure = -1, 0
    for i in range(n):
        work[order + i] = work[tried + i] = 0
        work[certain + i] = int(not masks[i] & ~members)
        sure += work[certain + i]
        root = i if work[certain + i] else root
    if root < 0:
        return 0
    if most < n and not _within_reach(code, near, masks, n, members, root, most - sure, work):
        return FAILED
    seen = depth = work[order + root] = work[back + root] = 1
    work[stack] = root
    while depth:
        cell = work[stack + depth - 1]
        if work[tried + cell] < 4:
            other = code[near + 4 * cell + work[tried + cell]]
            work[tried + cell] += 1
            if other >= 0 and masks[other] & members:
                if work[order + other]:
                    work[back + cell] = min(work[back + cell], work[order + other])
                else:
                    seen += 1
                    work[order + other] = work[back + other] = seen
                    work[stack + depth] = other
                    depth += 1
            continue
        depth -= 1
        if depth:
            parent = work[stack + depth - 1]
            work[back + parent] = min(work[back + parent], work[back + cell])
            work[certain + parent] += work[certain + cell]
            if work[certain + cell] and work[back + cell] >= work[order + parent]:
                masks[parent] &= members
    if work[certain + root] < sure or seen < least:
        return FAILED
    for i in range(n):
        if not work[order + i]:
            masks[i] &= ~members
    return 0


@step
def _within_reach(
    code: Any, near: int, masks: Any, n: int, members: int, root: int, spare: int, work: Any
) -> bool:
    """Take out the cells that are more than `spare` uncertain cells away from the root."""
    steps, queue, head, tail = 4 * n, 5 * n, 0, 1
    for i in range(n):
        work[steps + i] = -1
    work[steps + root], work[queue] = 0, root
    while head != tail:
        cell, head = work[queue + head % (n + 1)], head + 1
        for k in range(4):
            other = code[near + 4 * cell + k]
            if other >= 0 and work[steps + other] < 0 and masks[other] & members:
                if not masks[other] & ~members:  # it costs nothing, so it goes first
                    head -= 1
                    work[steps + other], work[queue + head % (n + 1)] = work[steps + cell], other
                elif work[steps + cell] < spare:
                    work[steps + other] = work[steps + cell] + 1
                    work[queue + tail % (n + 1)] = other
                    tail += 1
    for i in range(n):
        if work[steps + i] < 0:
            masks[i] &= ~members
            if not masks[i]:
                return False
    return True


@compiled
def revise(code: Any, record: int, masks: Any, work: Any) -> int:
    """Run any record but a choice."""
    kind, n = code[record + KIND], code[record + LENGTH]
    data = record + VARIABLES + n
    if kind == records.HOUSE:
        return _house(code, data, masks, n)
    if kind == records.PAIR:
        return _pair(code, data, masks)
    if kind == records.CAGE:
        return _cage(code, data, masks, n, work)
    if kind == records.POINTING:
        return _pointing(masks, n)
    if kind == records.SUM:
        return _sum(code, data, masks, n, work)
    if kind == records.DISTINCT:
        return _distinct(masks, n)
    if kind == records.COUNT:
        return _count(code, data, masks, n)
    if kind == records.PATHS:
        return _paths(code, data, masks, n, work)
    if kind == records.REGIONS:
        return regions(code, data, masks, n, work)
    return _piece(code, data, masks, n, work)


@compiled
def choose(code: Any, record: int, masks: Any, work: Any, spare: Any) -> int:
    """Run a choice, whose first variable is its live branches. A value stays if some branch leaves it."""
    n = code[record + LENGTH]
    own, union, part = spare
    for i in range(n):
        union[i] = 0
    rest = masks[0]
    while rest:
        bit = rest & -rest
        rest ^= bit
        for i in range(n):
            own[i] = masks[i]
        own[0], branch = bit, code[record + VARIABLES + n + lowest_bit(bit)]
        for k in range(code[branch]):
            inner = code[branch + 1 + k]
            length = code[inner + LENGTH]
            for i in range(length):
                part[i] = own[code[inner + VARIABLES + i]]
            if revise(code, inner, part, work) == FAILED:
                own[0] = 0
            for i in range(length):
                own[code[inner + VARIABLES + i]] &= part[i]
                if not own[code[inner + VARIABLES + i]]:
                    own[0] = 0
            if not own[0]:
                break
        for i in range(n if own[0] else 0):
            union[i] |= own[i]
    for i in range(n):
        masks[i] = union[i]
    return 0 if union[0] else FAILED
