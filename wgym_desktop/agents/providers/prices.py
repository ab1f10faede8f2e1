"""What a round cost: by the user's own prices, or else the list prices bundled with genai-prices."""

from collections.abc import Callable, Mapping

import genai_prices

from wgym_desktop.common.settings import Price
from wgym_desktop.model.events import Usage

Pricer = Callable[[Usage], float]

# An open model costs whatever its host charges, which may be nothing.
_PROVIDERS = {"claude": "anthropic", "openai": "openai", "gemini": "google"}


def pricer(family: str, model: str, own: Mapping[str, Price]) -> Pricer | None:
    """None if the price is unknown."""
    if price := own.get(model):
        return lambda usage: _at_own_price(usage, price)
    if family not in _PROVIDERS:
        return None

    def at_list_price(usage: Usage) -> float:
        tokens = genai_prices.Usage(
            input_tokens=usage.all_input,
            cache_read_tokens=usage.cache_read,
            cache_write_tokens=usage.cache_write,
            output_tokens=usage.output,
        )
        return float(genai_prices.calc_price(tokens, model, provider_id=_PROVIDERS[family]).total_price)

    try:
        at_list_price(Usage())
    except LookupError:
        return None
    return at_list_price


def _at_own_price(usage: Usage, price: Price) -> float:
    cache_read = price.input if price.cache_read is None else price.cache_read
    cache_write = price.input if price.cache_write is None else price.cache_write
    cached = usage.cache_read * cache_read + usage.cache_write * cache_write
    return (usage.input * price.input + cached + usage.output * price.output) / 1e6
