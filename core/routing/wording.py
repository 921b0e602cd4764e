from core.query import CaseQuery, CohortQuery, PredictQuery, Query, StatuteQuery


def put_into_words(query: Query) -> str:
    match query:
        case CohortQuery():
            parts = [(query.metric or "loans").replace("_", " ")]
            parts += [f"by {' and '.join(query.group_by)}"] if query.group_by else []
            parts += [f"{k} {' or '.join(map(str, v))}" for k, v in query.filters.items()]
            return " ".join(parts)
        case PredictQuery():
            return "score " + " ".join(f"{k}={v}" for k, v in query.features.items())
        case StatuteQuery():
            return query.text
        case CaseQuery():
            return f"{query.route.replace('_', ' ')} {query.case_id or query.text}"
    return query.route
