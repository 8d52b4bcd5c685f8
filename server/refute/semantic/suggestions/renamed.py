"""Names that do just the job of a false one: its successor, or its twin from another language.

An entry is applied unseen, so it must take the same arguments and give the same result.
"""

from collections.abc import Container
from functools import cache

from refute.semantic.suggestions.spelling import plain

# Each line is `owners: false=real …`. An owner is a module, a class or, for keywords, a callee.
_TABLE = """
str bytes: toUpperCase=upper toUpper=upper uppercase=upper to_upper=upper upcase=upper
str bytes: toLowerCase=lower toLower=lower lowercase=lower to_lower=lower downcase=lower
str bytes: trim=strip trimStart=lstrip trimLeft=lstrip trimEnd=rstrip trimRight=rstrip
str bytes: indexOf=find lastIndexOf=rfind replaceAll=replace beginswith=startswith
list collections.deque: push=append push_back=append addAll=extend
collections.deque: unshift=appendleft push_front=appendleft shift=popleft pop_front=popleft
set: append=add push=add addAll=update extend=update
dict: iteritems=items entries=items iterkeys=keys keySet=keys itervalues=values
dict: getOrDefault=get putAll=update
datetime.date: to_iso=isoformat toisoformat=isoformat to_isoformat=isoformat
pathlib.PurePath: basename=name filename=name ext=suffix extension=suffix
queue.Queue asyncio.Queue: enqueue=put dequeue=get size=qsize
array.array: tostring=tobytes fromstring=frombytes
base64: encodestring=encodebytes decodestring=decodebytes
configparser: SafeConfigParser=ConfigParser
configparser.RawConfigParser: readfp=read_file
time: clock=perf_counter
os: getcwdu=getcwd cwd=getcwd
string: letters=ascii_letters lowercase=ascii_lowercase uppercase=ascii_uppercase
itertools: izip_longest=zip_longest ifilterfalse=filterfalse
sys: maxint=maxsize
xml.etree.ElementTree.Element xml.etree.ElementTree.ElementTree: getiterator=iter
unittest.TestCase: assertEquals=assertEqual assertNotEquals=assertNotEqual assert_=assertTrue
unittest.TestCase: assertAlmostEquals=assertAlmostEqual assertItemsEqual=assertCountEqual
unittest.TestCase: assertRegexpMatches=assertRegex assertRaisesRegexp=assertRaisesRegex
unittest.TestCase: failUnless=assertTrue failIf=assertFalse failUnlessEqual=assertEqual
numpy: product=prod cumproduct=cumprod alltrue=all sometrue=any round_=round trapz=trapezoid
numpy: Infinity=inf infty=inf PINF=inf float_=float64 complex_=complex128 bool8=bool_
numpy: unicode_=str_ string_=bytes_ mat=asmatrix row_stack=vstack
numpy.ndarray: tostring=tobytes
numpy.random.Generator: randint=integers
scipy.integrate: trapz=trapezoid cumtrapz=cumulative_trapezoid simps=simpson
pandas.DataFrame pandas.Series: iteritems=items pad=ffill backfill=bfill get_values=to_numpy
pandas.DataFrame: applymap=map
pandas.Series pandas.Index: is_monotonic=is_monotonic_increasing
polars.DataFrame polars.LazyFrame: with_column=with_columns frame_equal=equals
polars.Expr polars.Series: apply=map_elements take=gather
PIL.Image: ANTIALIAS=LANCZOS LINEAR=BILINEAR CUBIC=BICUBIC
networkx: from_numpy_matrix=from_numpy_array from_scipy_sparse_matrix=from_scipy_sparse_array
django.utils.translation: ugettext=gettext ugettext_lazy=gettext_lazy ungettext=ngettext
django.utils.encoding: force_text=force_str smart_text=smart_str
django.conf.urls: url=django.urls.re_path
flask jinja2: Markup=markupsafe.Markup escape=markupsafe.escape
fractions: gcd=math.gcd
sklearn.preprocessing.OneHotEncoder: sparse=sparse_output
sklearn.cluster.AgglomerativeClustering: affinity=metric
sklearn.ensemble.AdaBoostClassifier sklearn.ensemble.AdaBoostRegressor: base_estimator=estimator
sklearn.ensemble.BaggingClassifier sklearn.ensemble.BaggingRegressor: base_estimator=estimator
sklearn.calibration.CalibratedClassifierCV: base_estimator=estimator
sklearn.manifold.TSNE: n_iter=max_iter
httpx.get httpx.post httpx.Client httpx.AsyncClient: allow_redirects=follow_redirects
requests.get requests.post: follow_redirects=allow_redirects
concurrent.futures.ThreadPoolExecutor: workers=max_workers num_workers=max_workers
concurrent.futures.ProcessPoolExecutor: workers=max_workers num_workers=max_workers
"""


@cache
def _entries() -> dict[str, dict[str, str]]:
    entries: dict[str, dict[str, str]] = {}
    for line in _TABLE.strip().splitlines():
        owners, _, pairs = line.partition(": ")
        for false, _, real in (pair.partition("=") for pair in pairs.split()):
            entries.setdefault(false, {}).update(dict.fromkeys(owners.split(), real))
    return entries


def successors(name: str) -> dict[str, str]:
    """By owner."""
    return _entries().get(name, {})


def in_packages(packages: Container[str], name: str) -> list[str]:
    """For any owner in one of them, and any spelling of the name. These are not sure."""
    rows = [owners for false, owners in _entries().items() if plain(false) == plain(name)]
    return [real for row in rows for owner, real in row.items() if owner.split(".")[0] in packages]
