"""What people and models write for a name, and what Python calls it.

Each entry is only a candidate: it is offered if the owner really has it.
"""


def _table(text: str) -> dict[str, list[str]]:
    """Each line is `wrong names: right names`. Wrong names match in any case, `_` or not."""
    table: dict[str, list[str]] = {}
    for line in text.strip().splitlines():
        wrong, _, right = line.partition(":")
        for name in wrong.split():
            table.setdefault(name.replace("_", "").lower(), []).extend(right.split())
    return table


ATTRIBUTES = _table("""
push push_back add_item add_element: append add put
add: append
append: add put pandas.concat numpy.append
unshift push_front: appendleft insert
shift pop_front dequeue poll: popleft get pop
enqueue offer: put append
add_all extend put_all merge assign: update extend
concat concatenate: extend
delete erase: remove pop discard unlink drop
remove: pop discard unlink drop
index_of find_index: index find
last_index_of: rindex rfind
to_upper_case to_upper upcase uppercase: upper
to_lower_case to_lower downcase lowercase: lower
trim chomp: strip
trim_start trim_left ltrim: lstrip
trim_end trim_right rtrim: rstrip
pad_start pad_left: rjust zfill
pad_end pad_right: ljust
replace_all: replace sub
iteritems entries entry_set: items
iterkeys key_set: keys
itervalues: values
get_or_default get_or_else: get
put_if_absent: setdefault
clone duplicate: copy
size length: qsize size shape
parse deserialize deserialise decode: loads load safe_load fromisoformat strptime
stringify serialize serialise encode: dumps dump
to_iso_string to_iso iso: isoformat
format: strftime
get_time: timestamp
get wait join: result
extension ext: suffix
basename filename: name
dirname directory: parent
list_files listdir list_dir files: iterdir
mkdirs makedirs: mkdir makedirs
println: write print
status: status_code
body: content text
round: quantize
sort: sort_values sort_index
order_by sort_by: order_by sort_values sort
groupby: group_by
applymap apply: map map_elements
as_matrix: to_numpy
ix: loc iloc
is_monotonic: is_monotonic_increasing
isin: in_ is_in
save: add commit
randint: integers
rand: random
randn: standard_normal
warn: warning
trapz: trapezoid
cumtrapz: cumulative_trapezoid
simps: simpson
in1d: isin
product: prod
alltrue: all
sometrue: any
infty: inf
float_: float64
unicode_: str_
string_: bytes_
getargspec: getfullargspec
clock: perf_counter
encodestring: encodebytes
decodestring: decodebytes
getiterator: iter
tostring: tobytes
readfp: read_file
assert_regexp_matches: assertRegex
assert_items_equal: assertCountEqual
antialias: LANCZOS
textsize getsize: textbbox getbbox
dict to_dict: model_dump _asdict
to_json: model_dump_json
cross_validation grid_search: model_selection
markup: markupsafe.Markup
escape: markupsafe.escape html.escape
url_quote: urllib.parse.quote
url_encode: urllib.parse.urlencode
ugettext: gettext
ugettext_lazy: gettext_lazy
force_text: force_str
utc: datetime.UTC
""")

KEYWORDS = _table("""
dim dims: axis
axis: dim
body payload: data json content
working_dir workdir directory: cwd
environment: env
sep separator: delimiter sep separator
delimiter: sep separator
description desc: help
overwrite force: exist_ok
recursive: parents
descending reversed: reverse
affinity: metric
base_estimator: estimator
labels: tick_labels
how: join
maxsplit: n
query query_params: params
ignore_case ignorecase case_insensitive: flags
pretty: indent
proxies: proxy
allow_redirects: follow_redirects
follow_redirects: allow_redirects
verify_ssl: verify
max_threads num_workers workers: max_workers
size max_size: maxsize maxlen
colour: color
seed random_seed: random_state
required: blank
""")

OPPOSITE_KEYWORDS = _table("""
ascending: descending reverse
descending reverse reversed: ascending
""")

# Words that stand for one another, alone or inside a longer name.
SYNONYMS = [
    set(line.split())
    for line in """
get find fetch load read retrieve lookup from
put insert add save store create set write
delete remove drop
register include add mount
run execute start call
query execute
stop cancel close disconnect terminate shutdown
num number count n total
size shape
ratio fraction size
digits decimals precision
degrees angle rotation
position location loc
mean loc mu
std scale sigma
available free
mandatory required
whitelist allowed
option argument
type class kind
text content data message
exit return status
matrix array
url uri
contains includes in
exceptions exception errors error exc
""".strip().splitlines()
]
