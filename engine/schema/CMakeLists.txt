cairn_module(schema USES core PRIVATE nlohmann_json::nlohmann_json)
cairn_tests(schema cairn_schema)
