//! Reads the layouts of the types that cross to the host, from IR with full debug information.
//!
//! That information would change the code, so it comes from a second run of rustc, which is made
//! only if there are such types. The macros leave a static for each, of the type `Probe<T>`.

use super::between;
use super::lines::Nodes;
use kernel_abi::layout::{Field, Layout, number_bytes};
use kernel_abi::symbol;

pub(super) struct Layouts<'i>(Nodes<'i>);

impl<'i> Layouts<'i> {
    pub fn of(ir: &'i str) -> Self {
        Self(Nodes::of(ir))
    }

    /// The alignment and the layout of the type in the probe for `key`.
    pub fn probed(&self, key: &str) -> Option<(u64, Layout)> {
        let start = format!("!DIGlobalVariable(name: \"{}{key}\"", symbol!(type_prefix));
        let probe = self.0.follow(self.0.all().find(|node| node.contains(&start))?, " type: ")?;
        let ty = self.0.follow(self.list(probe, "templateParams: ").first()?, " type: ")?;
        Some(((number(ty, " align: ") / 8).max(1), self.layout(ty)))
    }

    fn layout(&self, ty: &str) -> Layout {
        let bytes = number(ty, " size: ") / 8;
        let name = between(ty, "name: \"", "\"").unwrap_or_default();
        let parts = self.list(ty, "elements: ");
        let base = |node| {
            self.0.follow(node, "baseType: ").map_or(Layout::Opaque(0), |base| self.layout(base))
        };
        let is_member = |part: &&str| part.contains("DW_TAG_member");
        // `half` makes its numbers as structs.
        if number_bytes(name) == Some(bytes)
            && (ty.contains("DIBasicType") || name.ends_with("f16"))
        {
            Layout::Number(name.into())
        } else if ty.contains("DW_TAG_array_type") {
            let element = base(ty);
            let len = bytes.checked_div(element.bytes()).unwrap_or(0);
            Layout::Array(Box::new(element), len)
        } else if ty.contains("DW_TAG_structure_type") && parts.iter().all(is_member) {
            let field = |member: &&'i str| {
                let name = between(member, "name: \"", "\"").unwrap_or_default();
                // A tuple's fields are `__0` and so on.
                let position = name.strip_prefix("__").filter(|rest| rest.parse::<u32>().is_ok());
                let (name, offset) =
                    (position.unwrap_or(name).into(), number(member, " offset: ") / 8);
                Field { name, offset, layout: base(member) }
            };
            Layout::Struct(bytes, parts.iter().map(field).collect())
        } else {
            Layout::Opaque(bytes)
        }
    }

    /// The nodes in the list that `field` names.
    fn list(&self, node: &str, field: &str) -> Vec<&'i str> {
        let numbers = self.0.follow(node, field).and_then(|list| between(list, "{", "}"));
        numbers.unwrap_or_default().split(", ").filter_map(|number| self.0.get(number)).collect()
    }
}

/// LLVM leaves out a field that is 0.
fn number(node: &str, field: &str) -> u64 {
    let rest = node.split_once(field).unwrap_or_default().1;
    rest.split([',', ')']).next().and_then(|digits| digits.parse().ok()).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_struct_is_read_with_its_arrays_and_its_padding() {
        let ir = [
            r#"!0 = distinct !DIGlobalVariable(name: "__kernel_type_k_0", scope: !9, type: !1, align: 8)"#,
            r#"!1 = !DICompositeType(tag: DW_TAG_structure_type, name: "Probe<P>", templateParams: !2)"#,
            "!2 = !{!3}",
            r#"!3 = !DITemplateTypeParameter(name: "T", type: !4)"#,
            r#"!4 = !DICompositeType(tag: DW_TAG_structure_type, name: "P", size: 128, align: 64, elements: !5)"#,
            "!5 = !{!6, !7}",
            r#"!6 = !DIDerivedType(tag: DW_TAG_member, name: "__0", baseType: !8, size: 32, align: 16)"#,
            r#"!7 = !DIDerivedType(tag: DW_TAG_member, name: "to", baseType: !10, size: 64, offset: 64)"#,
            "!8 = !DICompositeType(tag: DW_TAG_array_type, baseType: !9, size: 32, align: 16)",
            r#"!9 = !DICompositeType(tag: DW_TAG_structure_type, name: "bf16", size: 16, align: 16)"#,
            r#"!10 = !DIDerivedType(tag: DW_TAG_pointer_type, name: "*mut P", baseType: !4, size: 64)"#,
        ];
        let (align, layout) = Layouts::of(&ir.join("\n")).probed("k_0").unwrap();
        assert_eq!((align, layout.to_string()), (8, "{16|0@0:[bf16;2],to@8:?8}".into()));
    }
}
