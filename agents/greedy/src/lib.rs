//! The `greedy` agent as a plugin. Its strategy is in `agents/builtin`.

umatobi_sdk::export_agent!(for<G> umatobi_agents::Greedy, umatobi_sdk::AnyGame);
