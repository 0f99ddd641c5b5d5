//! Finds the types that are named in an impl's header, a bound or an alias. Tree shaking drops a
//! trait impl if one of the types in its header is dead, since no value could then match it.

use syn::{GenericArgument, PathArguments, ReturnType, Type, TypeParamBound};

use super::{Builder, NamedType, Path};

impl Builder<'_> {
    /// Returns the outermost named types in `ty`: for `&(A, Vec<B>)` they are `A` and `Vec<B>`.
    /// Leaves out whatever could stand for any type: parameters, associated types and macro calls.
    pub fn named_in(&self, ty: &Type) -> Vec<NamedType> {
        match ty {
            Type::Path(it) if it.qself.is_none() => {
                let first = crate::syntax::trees::name(&it.path.segments[0].ident);
                let is_open = it.path.leading_colon.is_none()
                    && (first == "Self" || self.cx.type_parameters.contains(&first));
                Vec::from_iter((!is_open).then(|| self.named(&it.path)))
            }
            Type::Array(it) => self.named_in(&it.elem),
            Type::Group(it) => self.named_in(&it.elem),
            Type::Paren(it) => self.named_in(&it.elem),
            Type::Ptr(it) => self.named_in(&it.elem),
            Type::Reference(it) => self.named_in(&it.elem),
            Type::Slice(it) => self.named_in(&it.elem),
            Type::Tuple(it) => it.elems.iter().flat_map(|ty| self.named_in(ty)).collect(),
            Type::FnPtr(it) => {
                let output =
                    if let ReturnType::Type(_, ty) = &it.output { Some(&**ty) } else { None };
                it.inputs
                    .iter()
                    .map(|input| &input.ty)
                    .chain(output)
                    .flat_map(|ty| self.named_in(ty))
                    .collect()
            }
            Type::TraitObject(it) => {
                Vec::from_iter(it.bounds.iter().filter_map(|bound| match bound {
                    TypeParamBound::Trait(it) => Some(self.named(&it.path)),
                    _ => None,
                }))
            }
            _ => Vec::new(),
        }
    }

    /// Converts the path of a type or trait, with the type arguments of its last segment.
    pub fn named(&self, path: &syn::Path) -> NamedType {
        let mut arguments = Vec::new();
        if let Some(PathArguments::AngleBracketed(list)) =
            path.segments.last().map(|last| &last.arguments)
        {
            for argument in &list.args {
                if let GenericArgument::Type(ty) = argument {
                    arguments.extend(self.named_in(ty));
                }
            }
        }
        NamedType { scope: self.cx.scope, path: Path::from(path), arguments }
    }
}
