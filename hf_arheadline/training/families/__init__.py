"""One file for each kind of model. A new one needs its network, a file here, a line below and a recipe."""

from .base import Family
from .bert2bert import Bert2Bert
from .pointer import Pointer
from .recurrent import Recurrent
from .trained import Trained
from .transformer import Transformer
from .warm_pointer import WarmPointer
from .whole_encoder import Bart, PrefixLM

# By the recipe's `architecture`.
FAMILIES: dict[str, type[Family]] = {
    "pointer": Pointer,
    "prefix-lm": PrefixLM,
    "bart": Bart,
    "warm-pointer": WarmPointer,
    "bert2bert": Bert2Bert,
    "seq2seq": Recurrent,
    "attention": Recurrent,
    "copynet": Recurrent,
    "transformer": Transformer,
    "trained": Trained,
}
