//! All that the rules declare, as JSON, for a client, a wiki or a tool that does not load the table.

use serde_json::{Map, Value, json};

use crate::model::{About, Domain, Model, Slot, TagId, Type};

/// It is whole even where the table is stripped.
pub(crate) fn catalogue(model: &Model, fingerprint: u64) -> String {
    let tags = |tags: &[TagId]| tags.iter().map(|tag| &*model[*tag].about.name).collect::<Vec<_>>();
    let declared = || model.properties().skip(2);
    let items = model.items().map(|(id, item)| {
        let numbers = declared().filter_map(|(property, it)| Some((&it.about, json_value(model, it.domain.ty, model.declared(id, property)?))));
        let texts = item.texts.iter().map(|(at, text)| (&model.text_properties[*at as usize], json!(**text)));
        let properties: Map<_, _> = numbers.chain(texts).map(|(about, value)| (about.name.to_string(), value)).collect();
        let opens = item.opens.map(|table| &*model[table].about.name);
        let fields = json!({ "id": item.id, "active": item.active, "tags": tags(&item.tags), "properties": properties, "opens": opens });
        described(&item.about, fields)
    });
    let tables = model.public_tables().map(|(_, table)| described(&table.about, json!({ "tags": tags(&table.tags) })));
    let slot = |slot: &Slot| variable(model, &slot.about, slot.domain, slot.default);
    let sets = model.sets.iter().map(|set| {
        let items: Vec<_> = set.members.iter().map(|item| &*model[*item].about.name).collect();
        described(&set.about, json!({ "type": "set", "items": items }))
    });
    let properties = declared().map(|(_, it)| variable(model, &it.about, it.domain, it.default));
    let texts = model.text_properties.iter().map(|about| described(about, json!({ "type": "text" })));
    let enums = model.enums.iter().map(|it| {
        let variants: Value =
            it.variants.iter().map(|variant| described(&variant.about, json!({ "id": variant.id }))).collect();
        described(&it.about, json!({ "variants": variants }))
    });
    let all = json!({
        "fingerprint": format!("{fingerprint:016x}"),
        "items": items.collect::<Value>(),
        "tables": tables.collect::<Value>(),
        "tags": model.tags.iter().map(|tag| described(&tag.about, json!({}))).collect::<Value>(),
        "properties": properties.chain(texts).collect::<Value>(),
        "inputs": model.inputs.iter().map(slot).collect::<Value>(),
        "state": model.states.iter().map(slot).chain(sets).collect::<Value>(),
        "enums": enums.collect::<Value>(),
    });
    format!("{all:#}\n")
}

fn described(about: &About, fields: Value) -> Value {
    let mut object = Map::from_iter([("name".to_owned(), json!(*about.name))]);
    let texts = [("label", &about.label), ("doc", &about.doc)];
    object.extend(texts.into_iter().filter_map(|(key, text)| Some((key.to_owned(), json!(text.as_ref()?)))));
    object.extend(fields.as_object().cloned().unwrap_or_default());
    object.into()
}

fn variable(model: &Model, about: &About, domain: Domain, default: Option<i64>) -> Value {
    let mut fields = match domain.ty {
        Type::Bool => json!({ "type": "bool" }),
        Type::Enum(id) => json!({ "type": "enum", "enum": *model[id].about.name }),
        Type::Number(_) | Type::Item => json!({ "type": "number", "least": domain.least, "most": domain.most }),
    };
    fields["default"] = json!(default.map(|default| json_value(model, domain.ty, default)));
    described(about, fields)
}

/// A number, a boolean or a variant's name.
pub(crate) fn json_value(model: &Model, ty: Type, value: i64) -> Value {
    match ty {
        Type::Bool => json!(value != 0),
        Type::Number(_) => json!(value),
        Type::Enum(_) | Type::Item => json!(model.show(&value.into(), ty)),
    }
}
