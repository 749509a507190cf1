//! Samplers: what `scene.ron` says of one, checked against how the shader declares it.

use crate::manifest::{Address, Compare, Filter, SamplerEntry};

const MAX_ANISOTROPY: u16 = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sampling {
    pub filter: Filter,
    /// Along u, and along v and w.
    pub address: [Address; 2],
    pub compare: Option<Compare>,
    pub anisotropy: u16,
    pub max_level: Option<u16>,
}

impl Sampling {
    /// `compares` says that the shader declares a `sampler_comparison`.
    pub fn new(entry: &SamplerEntry, compares: bool) -> Result<Self, String> {
        let &SamplerEntry { filter, address, compare, anisotropy, max_level } = entry;
        let anisotropy = anisotropy.unwrap_or(1);
        if !(1..=MAX_ANISOTROPY).contains(&anisotropy) {
            return Err(format!("`anisotropy` is from 1 to {MAX_ANISOTROPY}"));
        }
        if anisotropy > 1 && filter != Filter::Linear {
            return Err("`anisotropy` needs the `Linear` filter".into());
        }
        if compare.is_some() && !compares {
            return Err("`compare` is for a variable of the type `sampler_comparison`".into());
        }
        let compare = compares.then(|| compare.unwrap_or_default());
        Ok(Self { filter, address: [address; 2], compare, anisotropy, max_level })
    }

    pub fn binding_type(&self) -> wgpu::SamplerBindingType {
        match (self.compare, self.filter) {
            (Some(_), _) => wgpu::SamplerBindingType::Comparison,
            (None, Filter::Linear) => wgpu::SamplerBindingType::Filtering,
            (None, Filter::Nearest) => wgpu::SamplerBindingType::NonFiltering,
        }
    }

    pub fn descriptor(&self) -> wgpu::SamplerDescriptor<'static> {
        let (filter, mipmap_filter) = match self.filter {
            Filter::Linear => (wgpu::FilterMode::Linear, wgpu::MipmapFilterMode::Linear),
            Filter::Nearest => (wgpu::FilterMode::Nearest, wgpu::MipmapFilterMode::Nearest),
        };
        let [along_u, along_v] = self.address.map(|address| match address {
            Address::Clamp => wgpu::AddressMode::ClampToEdge,
            Address::Repeat => wgpu::AddressMode::Repeat,
            Address::Mirror => wgpu::AddressMode::MirrorRepeat,
        });
        wgpu::SamplerDescriptor {
            address_mode_u: along_u,
            address_mode_v: along_v,
            address_mode_w: along_v,
            mag_filter: filter,
            min_filter: filter,
            mipmap_filter,
            compare: self.compare.map(|compare| match compare {
                Compare::LessEqual => wgpu::CompareFunction::LessEqual,
                Compare::Less => wgpu::CompareFunction::Less,
                Compare::GreaterEqual => wgpu::CompareFunction::GreaterEqual,
                Compare::Greater => wgpu::CompareFunction::Greater,
                Compare::Equal => wgpu::CompareFunction::Equal,
                Compare::NotEqual => wgpu::CompareFunction::NotEqual,
            }),
            lod_max_clamp: self.max_level.unwrap_or(32).into(),
            anisotropy_clamp: self.anisotropy,
            ..Default::default()
        }
    }
}
