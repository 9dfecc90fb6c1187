// Plays the table on standard input, step for step as ../rust/src/lib.rs does, with buffers sized
// by the rules themselves.
#include <array>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "lootrt.h"

namespace {

struct Refused : std::runtime_error {
    explicit Refused(const lootrt_error &error) : std::runtime_error(error.message), status(error.status) {}
    lootrt_status status;
};

template <typename Function, typename... Arguments> void call(Function function, Arguments... arguments) {
    lootrt_error error;
    if (function(arguments..., &error) != LOOTRT_OK) throw Refused(error);
}

// For a function whose last argument takes its result.
template <typename Result, typename Function, typename... Arguments>
Result fetch(Function function, Arguments... arguments) {
    Result result{};
    call(function, arguments..., &result);
    return result;
}

template <typename Function, typename... Arguments>
std::vector<uint32_t> items(Function function, Arguments... arguments) {
    std::vector<uint32_t> ids(fetch<size_t>(function, arguments..., nullptr, size_t{0}));
    fetch<size_t>(function, arguments..., ids.data(), ids.size());
    return ids;
}

class Game {
  public:
    explicit Game(const std::vector<char> &bytes) {
        call(lootrt_rules_load, &rules, bytes.data(), bytes.size());
        about = fetch<lootrt_rules_info>(lootrt_rules_describe, &rules);
        dropped.resize(2 * about.most_drops);
        rolled.resize(2 * about.most_properties);
        drops = {dropped.data(), dropped.size(), 0, rolled.data(), rolled.size(), 0};
        state = newState();
        call(lootrt_switches_init, switches.data(), switches.size());
    }
    Game(const Game &) = delete;
    Game &operator=(const Game &) = delete;

    void play() {
        for (size_t position = 0; position < about.tables; position++) {
            const auto table = fetch<lootrt_table>(lootrt_table_at, &rules, position);
            const char *name = fetch<lootrt_table_info>(lootrt_table_describe, &rules, &table).name;
            addBytes(std::string_view(name ? name : ""));
            for (uint64_t round = 0; round < 40; round++) {
                try {
                    rollTwice(table, {position, round});
                    if (round % 4 == 3) flipASwitch(table);
                } catch (const Refused &refused) {
                    if (refused.status != LOOTRT_FORBIDDEN) throw;
                    add(1);
                }
            }
            std::vector<uint8_t> saved(about.saved_state_bytes);
            saved.resize(fetch<size_t>(lootrt_state_save, state.data(), &rules, saved.data(), saved.size()));
            addBytes(saved);
            state = newState();
            fetch<size_t>(lootrt_state_restore, state.data(), &rules, saved.data(), saved.size(), nullptr, size_t{0});
        }
        std::cout << std::hex << std::setfill('0') << std::setw(16) << digest << std::dec << " from " << dropTotal
                  << " drops with " << propertyTotal << " properties\n";
    }

  private:
    void add(uint64_t word) {
        const uint64_t mixed = (digest ^ word) * 0x9e3779b97f4a7c15U + 1;
        digest = mixed ^ (mixed >> 29);
    }

    template <typename Bytes> void addBytes(const Bytes &bytes) {
        for (const auto byte : bytes) add(static_cast<uint8_t>(byte));
    }

    std::vector<lootrt_state> newState() const {
        std::vector<lootrt_state> words(LOOTRT_WORDS(about.state_room));
        call(lootrt_state_init, words.data(), words.size(), &rules);
        return words;
    }

    std::vector<lootrt_inputs> variedInputs() {
        constexpr uint32_t group = LOOTRT_GROUP_INPUTS;
        std::vector<lootrt_inputs> inputs(LOOTRT_WORDS(about.inputs));
        call(lootrt_inputs_init, inputs.data(), inputs.size(), &rules);
        for (size_t at = 0; at < about.inputs; at++) {
            add(at);
            const auto info = fetch<lootrt_variable_info>(lootrt_variable_describe, &rules, group, at);
            if (info.has_default && digest % 4 == 0) continue;
            const uint64_t luck = digest >> 33;
            const uint64_t span = static_cast<uint64_t>(info.most) - static_cast<uint64_t>(info.least) + 1;
            int64_t value = info.least + static_cast<int64_t>(luck % span);
            if (info.kind == LOOTRT_KIND_ENUM) {
                value = fetch<lootrt_variant_info>(lootrt_variant_describe, &rules, group, at, luck % info.variants).id;
            }
            const auto input = fetch<lootrt_input>(lootrt_input_at, &rules, at);
            call(lootrt_inputs_set, inputs.data(), &input, value);
        }
        return inputs;
    }

    void rollTwice(const lootrt_table &table, const std::array<uint64_t, 2> &keys) {
        const auto inputs = variedInputs();
        lootrt_rng rng;
        call(lootrt_rng_seed, &rng, uint64_t{2024}, keys.data(), keys.size());
        for (const uint32_t flags : {0U, uint32_t{LOOTRT_APPEND}}) {
            call(lootrt_roll_with, &rules, &table, inputs.data(), &rng, &drops, state.data(), switches.data(), flags);
            const lootrt_rng stored = rng;
            call(lootrt_rng_restore, &rng, stored.saved, sizeof stored.saved);
        }
        for (size_t at = 0, next = 0; at < drops.count; at++, dropTotal++) {
            add(uint64_t{dropped[at].item} << 32 | dropped[at].count);
            for (; next < drops.property_count && rolled[next].drop == at; next++, propertyTotal++) {
                add(rolled[next].id);
                add(static_cast<uint64_t>(rolled[next].value));
            }
        }
        addBytes(rng.saved);
    }

    void flipASwitch(const lootrt_table &table) {
        if (const auto off = items(lootrt_switches_list, switches.data()); !off.empty()) {
            call(lootrt_switch_on, switches.data(), off.front());
        } else if (drops.count > 0) {
            call(lootrt_switch_off, switches.data(), dropped.front().item);
        }
        for (const uint32_t item : items(lootrt_table_can_drop, &rules, &table, switches.data())) add(item);
    }

    lootrt_rules rules{};
    lootrt_rules_info about{};
    std::vector<lootrt_state> state;
    std::array<lootrt_switches, LOOTRT_WORDS(1)> switches{};
    std::vector<lootrt_drop> dropped;
    std::vector<lootrt_property> rolled;
    lootrt_drops drops{};
    uint64_t digest = 0;
    size_t dropTotal = 0, propertyTotal = 0;
};

} // namespace

int main() {
    try {
        const std::vector<char> bytes(std::istreambuf_iterator<char>(std::cin), {});
        Game(bytes).play();
    } catch (const Refused &refused) {
        std::cerr << refused.what() << '\n';
        return 1;
    }
}
